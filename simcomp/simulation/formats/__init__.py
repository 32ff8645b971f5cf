"""The files of dispace and Mesh, the tools that the field has used."""
