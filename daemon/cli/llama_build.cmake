# Read by llama.cpp's build. The binding never loads the `common` library, but turns it on in a way that overrides a -D.
set(LLAMA_BUILD_COMMON OFF)
