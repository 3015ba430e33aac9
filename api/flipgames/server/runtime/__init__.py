"""Running the application as a process: uvicorn, signals and logs."""
