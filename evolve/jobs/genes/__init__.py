"""The rules of a job's `genes`: ranges, frozen cells and ties."""
