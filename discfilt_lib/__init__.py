"""Discriminant filters for object recognition, and the filtering and labelling beneath them."""

import lazy_loader

from .tracing import trace_reads

trace_reads()  # here, because every process that works for a chapter imports this

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
