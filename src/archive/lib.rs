//! Zip, PyInstaller and py2exe containers as folders.
