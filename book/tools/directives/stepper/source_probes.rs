//! Gives a copy of a source file the probes that `recorder::inside` follows.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprClosure, Item, ItemImpl, Signature, Stmt, Type};

use super::insertions::{Insertions, lines};

/// Every function is put on the stack. With a `file` number, its statements are steps too.
pub fn insert(text: &mut Insertions, file: Option<usize>) {
    let (syntax, owner) = (text.syntax.clone(), String::new());
    Probes { text, file, owner }.visit_file(&syntax);
}

struct Probes<'a> {
    text: &'a mut Insertions,
    file: Option<usize>,
    /// Such as `Batch::`, inside an `impl` or a trait.
    owner: String,
}

/// The name that an `impl`'s methods go by: its type's, or its trait's if it is for any type.
pub fn owner(block: &ItemImpl) -> Option<String> {
    let path = match &*block.self_ty {
        Type::Path(it) if !(block.generics.type_params()).any(|p| it.path.is_ident(&p.ident)) => {
            &it.path
        }
        _ => &block.trait_.as_ref()?.0,
    };
    Some(path.segments.last()?.ident.to_string())
}

impl Probes<'_> {
    fn enter(&self, name: &str) -> String {
        let has_steps = self.file.is_some();
        format!("let _frame = ::recorder::inside::enter({name:?}, {has_steps});")
    }

    fn function(&mut self, signature: &Signature, body: &Block) {
        if signature.constness.is_none() {
            let name = format!("{}{}", self.owner, signature.ident);
            self.text.at_start_of(body, &self.enter(&name));
            if self.file.is_some() {
                self.visit_block(body);
            }
        }
    }

    fn step(&mut self, node: &impl Spanned, lines: String) {
        let file = self.file.expect("only such a file's bodies are visited");
        let probe = format!("::recorder::inside::line({file}, {lines});");
        self.text.before(node, &probe);
    }

    /// The body of a closure or of an arm, which may be a bare expression.
    fn body(&mut self, body: &Expr, opening: &str) {
        self.text.before(body, &format!("{{ {opening}"));
        if !matches!(body, Expr::Block(_)) {
            self.step(body, lines(body, |it| it.visit_expr(body)));
        }
        self.visit_expr(body);
        self.text.after(body, "}");
    }
}

impl Visit<'_> for Probes<'_> {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Impl(block) => owner(block),
            Item::Trait(block) => Some(block.ident.to_string()),
            Item::Fn(_) => None,
            _ => return,
        };
        let inner = name.map_or(String::new(), |name| name + "::");
        let outer = std::mem::replace(&mut self.owner, inner);
        visit::visit_item(self, item);
        self.owner = outer;
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.function(&function.sig, &function.block);
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        if let syn::ImplItem::Fn(function) = item {
            self.function(&function.sig, &function.block);
        }
    }

    fn visit_trait_item_fn(&mut self, function: &syn::TraitItemFn) {
        if let Some(body) = &function.default {
            self.function(&function.sig, body);
        }
    }

    fn visit_expr_const(&mut self, _: &syn::ExprConst) {}

    fn visit_stmt(&mut self, statement: &Stmt) {
        if !matches!(statement, Stmt::Item(_)) {
            self.step(statement, lines(statement, |it| it.visit_stmt(statement)));
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.body(&arm.body, "");
    }

    fn visit_expr_closure(&mut self, closure: &ExprClosure) {
        let name = format!("the closure on line {}", closure.span().start().line);
        self.body(&closure.body, &self.enter(&name));
    }
}
