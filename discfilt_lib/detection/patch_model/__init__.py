"""Our classifier of patches, its peers, and its scores over a whole photo."""
