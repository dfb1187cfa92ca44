//! The attribute that takes the place of `#[global_allocator]` in a project's copied sources.

extern crate proc_macro;

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// Keeps the static as it is, and declares a counting global allocator that calls it.
#[proc_macro_attribute]
pub fn counted_allocator(_arguments: TokenStream, mut item: TokenStream) -> TokenStream {
    let name = name_of_static(item.clone()).expect("a global allocator is a static");
    let mut block = code("extern crate patternbench_probe; patternbench_probe::count_allocator!");
    block.extend([group(Delimiter::Brace, name.into())]);
    item.extend(code("const _: () ="));
    item.extend([group(Delimiter::Brace, block)]);
    item.extend(code(";"));
    item
}

fn name_of_static(item: TokenStream) -> Option<TokenTree> {
    let mut tokens = item.into_iter();
    tokens.find(|token| token.to_string() == "static")?;
    tokens.next()
}

fn code(text: &str) -> TokenStream {
    text.parse().expect("it is Rust")
}

fn group(delimiter: Delimiter, contents: TokenStream) -> TokenTree {
    Group::new(delimiter, contents).into()
}
