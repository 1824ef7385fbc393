"""The one layer that ties boards to real time and to descriptors."""
