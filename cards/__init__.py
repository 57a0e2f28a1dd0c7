"""The punched card: its holes, its character code, deck files, and pictures of cards."""
