from .descriptors import plot_match_rates as plot_match_rates
from .images import image_row as image_row, picture_grid as picture_grid, show_image as show_image
from .marks import draw_parts as draw_parts
from .parts import short as short, show_photo as show_photo, show_tiles as show_tiles, zoom_to as zoom_to
from .pixels import plot_confusion as plot_confusion, plot_precision_recall as plot_precision_recall
from .styles import (
    COLOURS as COLOURS,
    PALETTE as PALETTE,
    literal as literal,
    page_wide as page_wide,
    style as style,
)
from .trials import (
    aligned_alphas as aligned_alphas,
    draw_chance as draw_chance,
    plot_alphas as plot_alphas,
    plot_ratios as plot_ratios,
    roc_pair as roc_pair,
    roc_panel as roc_panel,
)
from .verdicts import (
    OUTCOME_STYLES as OUTCOME_STYLES,
    plot_claims as plot_claims,
    plot_forest as plot_forest,
    plot_ladder as plot_ladder,
)
