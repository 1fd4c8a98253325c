"""The classes that the components build on."""
