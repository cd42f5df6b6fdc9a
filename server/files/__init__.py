"""Files as people keep them, in and out. This layer knows rows and cells, and not what they mean."""
