# The layer that writes SVG, PNG and GIF.
stridescope_layer(export player)
