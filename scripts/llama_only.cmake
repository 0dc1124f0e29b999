# Read inside llama.cpp's project. llama-cpp-python forces this option on and never loads what it builds: the library
# behind llama.cpp's own programs, with an HTTP client, which is nearly half of the files to compile.
set(LLAMA_BUILD_COMMON OFF)
