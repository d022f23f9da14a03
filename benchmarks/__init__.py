"""Speed and accuracy measurements. docs/benchmarks.md has the results."""

from reid_ros.models.threads import limit_library_threads

limit_library_threads()
