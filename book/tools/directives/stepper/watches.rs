//! Lets `recorder::inside` read the fields that a stepper watches, in a copy of a source file.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprCall, ItemImpl, ItemStruct, Visibility};

use super::{insertions::Insertions, source_probes};

/// An expression for the text of a field.
fn reading(field: &str) -> String {
    match field {
        "line" => {
            "::recorder::inside::tickets(self.line.borrow().0.iter().map(|(n, it)| (n.0, it)))"
                .into()
        }
        "lines" => {
            r#"format!("{:?} waiting", self.lines.each_ref().map(|it| it.borrow().len()))"#.into()
        }
        "gate" => r#"format!("{:?}", self.gate.behind())"#.into(),
        "state" | "latest" | "timeout" => format!("::recorder::inside::peek(&self.{field})"),
        _ => format!(r#"format!("{{:?}}", self.{field}.get())"#),
    }
}

/// The word for a type in the book's text.
pub fn noun(owner: &str) -> &str {
    match owner {
        "Body" => "Action",
        other => other,
    }
}

/// `watch` has entries such as `Batch.open`. An object is watched from its `Rc::new`.
pub fn insert(text: &mut Insertions, watch: &[&str]) {
    let syntax = text.syntax.clone();
    let fields = watch.iter().filter_map(|it| it.split_once('.')).collect();
    let owner = None;
    Watches {
        text,
        fields,
        owner,
    }
    .visit_file(&syntax);
}

struct Watches<'a> {
    text: &'a mut Insertions,
    fields: Vec<(&'a str, &'a str)>,
    /// What `Self` is.
    owner: Option<String>,
}

impl Watches<'_> {
    fn source(&self, node: &impl Spanned) -> &str {
        &self.text.text[node.span().byte_range()]
    }

    fn implement(&mut self, item: &ItemStruct) {
        let name = item.ident.to_string();
        let own = self.fields.iter().filter(|(owner, _)| *owner == name);
        let fields: String = (own.map(|(_, it)| format!("({it:?}, {}),", reading(it)))).collect();
        if fields.is_empty() {
            return;
        }
        let each = |end: &str| -> String {
            let names = item.generics.type_params().map(|it| &it.ident);
            names.map(|name| format!("{name}{end},")).collect()
        };
        let generics = item.generics.params.iter().map(|it| self.source(it));
        let block = format!(
            "impl<{}> ::recorder::inside::Watched for {name}<{}> where {} {{ \
             fn noun(&self) -> &'static str {{ {:?} }} \
             fn fields(&self) -> Vec<(&'static str, String)> {{ vec![{fields}] }} }}",
            Vec::from_iter(generics).join(","),
            each(""),
            each(": 'static"),
            noun(&name),
        );
        self.text.after(item, &block);
    }

    /// The name of the type that an expression such as `|_| Body::new(…)` makes.
    fn made_by(&self, expression: &Expr) -> Option<String> {
        let path = match expression {
            Expr::Closure(closure) => return self.made_by(&closure.body),
            Expr::Call(call) => return self.made_by(&call.func),
            Expr::Struct(literal) => &literal.path,
            Expr::Path(function) => &function.path,
            _ => return None,
        };
        match path.segments.first()?.ident.to_string() {
            name if name == "Self" => self.owner.clone(),
            name => Some(name),
        }
    }
}

impl Visit<'_> for Watches<'_> {
    fn visit_item_struct(&mut self, item: &ItemStruct) {
        self.implement(item);
        // Such as a `Line`'s, which `reading` looks into from another module.
        let private = (item.fields.iter()).filter(|it| matches!(it.vis, Visibility::Inherited));
        for field in private.filter(|it| it.ident.is_none()) {
            self.text.before(&field.ty, "pub(crate) ");
        }
        visit::visit_item_struct(self, item);
    }

    /// What a `Cell` hands out is `Copy`, so all that is `Copy` is made `Debug`.
    fn visit_attribute(&mut self, attribute: &Attribute) {
        let words = self.source(attribute);
        if attribute.path().is_ident("derive") && words.contains("Copy") && !words.contains("Debug")
        {
            self.text.after(attribute, "#[derive(Debug)]");
        }
    }

    fn visit_trait_item_type(&mut self, item: &syn::TraitItemType) {
        if !item.bounds.is_empty() && self.source(&item.bounds) == "Copy" {
            self.text.after(&item.bounds, "+ ::std::fmt::Debug");
        }
    }

    fn visit_item_impl(&mut self, block: &ItemImpl) {
        self.owner = source_probes::owner(block);
        visit::visit_item_impl(self, block);
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        let made = call.args.first().and_then(|it| self.made_by(it));
        let is_watched = (self.fields.iter()).any(|(owner, _)| Some(*owner) == made.as_deref());
        if is_watched && self.source(&call.func).starts_with("Rc::new") {
            self.text.before(call, "::recorder::inside::watch(");
            // Before the closing bracket, so that it stays inside a block that a probe ends here.
            self.text.before(&call.paren_token.span.close(), ")");
        }
        visit::visit_expr_call(self, call);
    }
}
