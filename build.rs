fn main() {
    // napi's flags for macOS are for `cc`, and the cross build calls the linker itself.
    if !std::env::var("RUSTC_LINKER").is_ok_and(|linker| linker.ends_with("rust-lld")) {
        napi_build::setup();
    }
}
