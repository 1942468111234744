"""Chapter 3: distances, the kd-tree, and the models that ask the nearest rows."""
