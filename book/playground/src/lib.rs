//! What the playground page asks of WebAssembly.
