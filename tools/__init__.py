"""The programs that write the files in schemas/. They are not part of the installed package."""
