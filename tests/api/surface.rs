//! Lists a crate's public items, one to a line.
//!
//! It reads the source, since rustdoc's JSON needs a nightly toolchain, and so sees every feature
//! and target at once. The `unreachable_pub` lint makes `pub` there mean public.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Fields, FnArg, ImplItem, Item, Signature, TraitItem, UseTree, Visibility};

#[derive(Default)]
pub struct Surface {
    pub lines: BTreeSet<String>,
    /// The rustdoc of each type, trait and free function, by its name.
    pub docs: Vec<(String, String)>,
    /// Types and traits that are not public, whose impls are then not public either.
    private: BTreeSet<String>,
    public: BTreeSet<String>,
}

/// Where some items are: their nearest public module, and the `cfg`s on the way there.
#[derive(Clone)]
struct Scope {
    module: String,
    gates: String,
}

impl Surface {
    pub fn of_crate(root: &Path) -> Self {
        Self::of(parse(root), root.parent().unwrap())
    }

    pub fn of_source(source: &str) -> Self {
        Self::of(syn::parse_file(source).unwrap().items, Path::new(""))
    }

    fn of(items: Vec<Item>, folder: &Path) -> Self {
        let (module, gates) = ("crate".to_string(), String::new());
        let mut modules = Vec::new();
        flatten(items, folder, Scope { module, gates }, &mut modules);

        let mut surface = Self::default();
        for (name, vis) in modules.iter().flat_map(|it| &it.1).filter_map(declared) {
            match is_public(vis) {
                true => surface.public.insert(name),
                false => surface.private.insert(name),
            };
        }
        for (scope, items) in &modules {
            for item in items {
                let lines = surface.describe(item, items);
                let Scope { module, gates } = scope;
                let place = |line: String| tidy(&format!("{module}: {line} {gates}"));
                surface.lines.extend(lines.into_iter().map(place));
            }
        }
        surface
    }

    fn describe(&mut self, item: &Item, siblings: &[Item]) -> Vec<String> {
        let (attrs, mut lines) = match item {
            Item::Mod(it) if is_public(&it.vis) => (&it.attrs, vec![format!("mod {}", it.ident)]),
            Item::Use(it) if is_public(&it.vis) => (&it.attrs, exports(&it.tree)),
            Item::Fn(it) if is_public(&it.vis) => (&it.attrs, vec![signature(&it.sig)]),
            Item::Struct(it) if is_public(&it.vis) => (&it.attrs, structure(it)),
            Item::Enum(it) if is_public(&it.vis) => (&it.attrs, enumeration(it)),
            Item::Trait(it) if is_public(&it.vis) => (&it.attrs, interface(it)),
            Item::Type(it) if is_public(&it.vis) => {
                let (name, generics, ty) = (&it.ident, &it.generics, &it.ty);
                (&it.attrs, vec![text(quote!(type #name #generics = #ty))])
            }
            Item::Const(syn::ItemConst {
                attrs,
                vis,
                ident,
                ty,
                ..
            })
            | Item::Static(syn::ItemStatic {
                attrs,
                vis,
                ident,
                ty,
                ..
            }) if is_public(vis) => (attrs, vec![text(quote!(const #ident: #ty))]),
            Item::Impl(it) if !self.is_private(it, siblings) => (&it.attrs, implementation(it)),
            Item::Macro(it) => (&it.attrs, generated(it)),
            _ => return Vec::new(),
        };
        match item {
            Item::Fn(it) => self.docs.push((it.sig.ident.to_string(), docs(attrs))),
            _ => self
                .docs
                .extend(declared(item).map(|it| (it.0, docs(attrs)))),
        }
        // Attributes go on an item's own line, but gates go on its members' lines too.
        let own = declared(item).is_some() as usize;
        for (index, line) in lines.iter_mut().enumerate() {
            *line += &attributes(attrs, if index < own { MEANINGFUL } else { OF_MEMBERS });
        }
        lines
    }

    /// Where a private type shares its name with a public one, the impl's own module decides.
    fn is_private(&self, it: &syn::ItemImpl, siblings: &[Item]) -> bool {
        let (path, ty) = (it.trait_.as_ref().map(|it| &it.0), &it.self_ty);
        text(quote!(#path #ty)).split(' ').any(|word| {
            match siblings.iter().filter_map(declared).find(|it| it.0 == word) {
                Some((_, vis)) => !is_public(vis),
                None => self.private.contains(word) && !self.public.contains(word),
            }
        })
    }
}

fn parse(file: &Path) -> Vec<Item> {
    let source = fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    syn::parse_file(&source).unwrap().items
}

fn flatten(items: Vec<Item>, folder: &Path, scope: Scope, all: &mut Vec<(Scope, Vec<Item>)>) {
    for item in &items {
        let Item::Mod(module) = item else { continue };
        let name = module.ident.unraw().to_string();
        let folder = folder.join(&name);
        let items = match &module.content {
            Some((_, items)) => items.clone(),
            None if folder.join("mod.rs").exists() => parse(&folder.join("mod.rs")),
            None => parse(&folder.with_extension("rs")),
        };
        let mut inner = scope.clone();
        inner.gates += &attributes(&module.attrs, &["cfg"]);
        if is_public(&module.vis) {
            inner.module = format!("{}::{name}", scope.module).replace("crate::", "");
        }
        flatten(items, &folder, inner, all);
    }
    all.push((scope, items));
}

fn declared(item: &Item) -> Option<(String, &Visibility)> {
    match item {
        Item::Struct(syn::ItemStruct { ident, vis, .. })
        | Item::Enum(syn::ItemEnum { ident, vis, .. })
        | Item::Trait(syn::ItemTrait { ident, vis, .. })
        | Item::Type(syn::ItemType { ident, vis, .. }) => Some((ident.to_string(), vis)),
        _ => None,
    }
}

fn is_public(vis: &Visibility) -> bool {
    matches!(vis, Visibility::Public(_))
}

/// Names only: which private file an item lives in is not part of the API.
fn exports(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) if matches!(*path.tree, UseTree::Glob(_)) => {
            vec![format!("use {}::*", path.ident)]
        }
        UseTree::Path(path) => exports(&path.tree),
        UseTree::Group(group) => group.items.iter().flat_map(exports).collect(),
        name => vec![text(quote!(use #name))],
    }
}

fn signature(signature: &Signature) -> String {
    let mut signature = signature.clone();
    for input in &mut signature.inputs {
        match input {
            FnArg::Receiver(it) => it.mutability = None,
            FnArg::Typed(it) => {
                if let syn::Pat::Ident(name) = &mut *it.pat {
                    name.mutability = None;
                }
            }
        }
    }
    text(signature)
}

fn structure(it: &syn::ItemStruct) -> Vec<String> {
    let (name, generics, bounds) = (&it.ident, &it.generics, &it.generics.where_clause);
    let public = it.fields.iter().filter(|field| is_public(&field.vis));
    let mut fields: Vec<_> = public.map(field).collect();
    if fields.len() < it.fields.len() {
        fields.push("..".into());
    }
    let head = text(quote!(struct #name #generics #bounds));
    vec![head + &body(&it.fields, &fields)]
}

fn enumeration(it: &syn::ItemEnum) -> Vec<String> {
    let (name, generics, bounds) = (&it.ident, &it.generics, &it.generics.where_clause);
    let mut lines = vec![text(quote!(enum #name #generics #bounds))];
    lines.extend(it.variants.iter().map(|it| {
        let fields = body(&it.fields, &Vec::from_iter(it.fields.iter().map(field)));
        let attrs = attributes(&it.attrs, MEANINGFUL);
        format!("enum {name}::{}{fields}{attrs}", it.ident)
    }));
    lines
}

fn field(field: &syn::Field) -> String {
    let (name, colon, ty) = (&field.ident, &field.colon_token, &field.ty);
    text(quote!(#name #colon #ty))
}

fn body(shape: &Fields, fields: &[String]) -> String {
    match shape {
        _ if fields == [".."] => " { .. }".into(),
        Fields::Named(_) => format!(" {{ {} }}", fields.join(", ")),
        Fields::Unnamed(_) => format!("({})", fields.join(", ")),
        Fields::Unit => String::new(),
    }
}

fn interface(it: &syn::ItemTrait) -> Vec<String> {
    let (name, generics, bounds) = (&it.ident, &it.generics, &it.generics.where_clause);
    let (colon, parents) = (&it.colon_token, &it.supertraits);
    let mut lines = vec![text(quote!(trait #name #generics #colon #parents #bounds))];
    for mut member in it.items.iter().cloned() {
        let member = match &mut member {
            TraitItem::Fn(it) => {
                let provided = it.default.as_ref().map_or("", |_| " { .. }");
                signature(&it.sig) + provided + &attributes(&it.attrs, MEANINGFUL)
            }
            TraitItem::Type(syn::TraitItemType { attrs, .. })
            | TraitItem::Const(syn::TraitItemConst { attrs, .. }) => {
                attrs.clear();
                text(member)
            }
            _ => text(member),
        };
        lines.push(format!("trait {name}: {member}"));
    }
    lines
}

fn implementation(it: &syn::ItemImpl) -> Vec<String> {
    let (generics, bounds, ty) = (&it.generics, &it.generics.where_clause, &it.self_ty);
    let path = it.trait_.as_ref().map(|(path, _)| quote!(#path for));
    let head = text(quote!(impl #generics #path #ty #bounds));
    let members = it.items.iter().filter_map(|member| match member {
        ImplItem::Fn(it) if is_public(&it.vis) => {
            Some(signature(&it.sig) + &attributes(&it.attrs, MEANINGFUL))
        }
        ImplItem::Const(syn::ImplItemConst { vis, ident, ty, .. }) if is_public(vis) => {
            Some(text(quote!(const #ident: #ty)))
        }
        ImplItem::Type(syn::ImplItemType { ident, ty, .. }) => {
            Some(text(quote!(type #ident = #ty)))
        }
        _ => None,
    });
    let members = members.map(|member| format!("{head}: {member}"));
    members.chain(path.map(|_| head.clone())).collect()
}

/// Macros are not expanded. A call stands for itself, and a definition for the headers in it.
fn generated(it: &syn::ItemMacro) -> Vec<String> {
    let Some(name) = &it.ident else {
        let makes_items = !it.mac.path.is_ident("thread_local");
        return Vec::from_iter(makes_items.then(|| text(&it.mac)));
    };
    let definition = text(&it.mac.tokens);
    let starts = ["pub ", "{ impl", "} impl"].map(|start| definition.match_indices(start));
    let headers = starts.into_iter().flatten().map(|(at, _)| {
        let header = definition[at..].trim_start_matches(['{', '}', ' ']);
        format!("macro {name}: {}", header.split('{').next().unwrap())
    });
    headers.collect()
}

const MEANINGFUL: &[&str] = &["cfg", "derive", "non_exhaustive", "must_use", "deprecated"];
const OF_MEMBERS: &[&str] = &["cfg", "deprecated"];

fn attributes(attrs: &[Attribute], wanted: &[&str]) -> String {
    let is_wanted = |it: &&Attribute| wanted.iter().any(|name| it.path().is_ident(name));
    let show = |it: &Attribute| match &it.meta {
        syn::Meta::List(list) => format!(" #[{}]", text(list)),
        other => format!(" #[{}]", text(other.path())),
    };
    attrs.iter().filter(is_wanted).map(show).collect()
}

fn docs(attrs: &[Attribute]) -> String {
    let lines = attrs.iter().filter(|it| it.path().is_ident("doc"));
    lines.map(text).collect()
}

fn text(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string()
}

/// Tokens print with a space between each two. This takes out those that nobody would write.
fn tidy(line: &str) -> String {
    let mut line = line.split_whitespace().collect::<Vec<_>>().join(" ");
    for token in ["::", "<", "&", "?", "$", "("] {
        line = line.replace(&format!("{token} "), token);
    }
    for token in ["::", "<", ">", ",", ":", ";", "(", ")", "!"] {
        line = line.replace(&format!(" {token}"), token);
    }
    for (from, to) in [
        (",)", ")"),
        (",>", ">"),
        (", {", " {"),
        (",:", ":"),
        ("->(", "-> ("),
        ("=(", "= ("),
        (",(", ", ("),
    ] {
        line = line.replace(from, to);
    }
    line.trim_end_matches([',', ';']).to_string()
}
