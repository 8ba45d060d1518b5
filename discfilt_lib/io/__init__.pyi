from .folders import list_photos as list_photos
from .images import read_pixels as read_pixels
from .tables import to_csv as to_csv
