"""Write restored tracks in another format than their file's."""
