// Takes the place of the theme's script of this name: half a megabyte, gzipped, that redraws
// icons which the theme's stylesheet and font already draw.
