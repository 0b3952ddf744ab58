//! Adds calls to the recorder to a program's text, much as a coverage tool would.

use std::collections::HashSet;

use anyhow::Result;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprClosure, ExprMethodCall, Item, Local, Member, Pat, Signature, Stmt};

const PRINT: &str = r#"
macro_rules! print { ($($all:tt)*) => { ::recorder::print(&format!($($all)*)) } }
macro_rules! println {
    () => { ::recorder::print("\n") };
    ($($all:tt)*) => { ::recorder::print(&(format!($($all)*) + "\n")) };
}
"#;

const MAIN: &str = r#"
fn main() {
    let (recording, _) = ::recorder::record(|| ::std::panic::catch_unwind(recorded_main));
    ::std::println!("{}", recording.to_json());
}
"#;

const CALL: &str = "let _call = ::recorder::call();";

/// Variables with these names say less about an action than what it prints.
const VAGUE: [&str; 3] = ["action", "handle", "subscription"];

/// A program that runs `code` and prints its recording.
pub fn insert(code: &str) -> Result<String> {
    let has_main = syn::parse_file(code).is_ok_and(|file| file.items.iter().any(is_main));
    let mut code = match has_main {
        true => code.to_owned(),
        false => format!("fn main() {{ {code}\n}}"),
    };
    let file = syn::parse_file(&code)?;
    let mut probes = Probes::default();
    probes.add(file.items[0].span().byte_range().start, PRINT);
    probes.visit_file(&file);
    // From the back, so that the offsets stay true. The sort keeps the order at one offset.
    probes.insertions.sort_by_key(|(offset, _)| *offset);
    for (offset, text) in probes.insertions.iter().rev() {
        code.insert_str(*offset, text);
    }
    Ok(code + MAIN)
}

fn is_main(item: &Item) -> bool {
    matches!(item, Item::Fn(function) if function.sig.ident == "main")
}

#[derive(Default)]
struct Probes {
    insertions: Vec<(usize, String)>,
    /// The variables that hold an action from `Scheduler::action`.
    actions: HashSet<String>,
}

impl Probes {
    fn add(&mut self, offset: usize, text: &str) {
        self.insertions.push((offset, text.to_owned()));
    }

    /// A helper that only computes or prints is left alone, so that its caller stays current.
    fn function(&mut self, signature: &Signature, body: &Block) {
        let contents = Contents::of(|contents| contents.visit_block(body));
        if signature.ident == "main" {
            self.add(signature.ident.span().byte_range().start, "recorded_");
        } else if signature.constness.is_some() || !contents.schedules {
            return;
        }
        self.add(body.brace_token.span.open().byte_range().end, CALL);
        self.visit_block(body);
    }

    fn statement(&mut self, node: &impl Spanned, contents: &Contents, name: Option<String>) {
        let span = node.span();
        let first = span.start().line;
        let last = if contents.has_block {
            first
        } else {
            span.end().line
        };
        let name = name.filter(|name| !name.starts_with('_') && !VAGUE.contains(&name.as_str()));
        let name = name.map_or(String::new(), |name| format!("::recorder::name({name:?});"));
        let probe = format!("::recorder::at({first}, {last}); {name}");
        self.add(span.byte_range().start, &probe);
    }

    /// `x` in `let x = Asap.schedule(…)`. It also takes note of `let x = Asap.action(…)`.
    fn bound_name(&mut self, local: &Local) -> Option<String> {
        let (Pat::Ident(variable), Expr::MethodCall(call)) =
            (&local.pat, &*local.init.as_ref()?.expr)
        else {
            return None;
        };
        if call.method == "action" {
            self.actions.insert(variable.ident.to_string());
        }
        is_schedule(call).then(|| variable.ident.to_string())
    }

    /// `x` in `x.schedule(…)` or `self.x.schedule(…)`, if that is an action.
    fn receiver_name(&self, expression: &Expr) -> Option<String> {
        let name = match expression {
            Expr::MethodCall(call) if is_schedule(call) => match &*call.receiver {
                Expr::Path(path) => path.path.get_ident()?,
                Expr::Field(field) => match &field.member {
                    Member::Named(name) => name,
                    Member::Unnamed(_) => return None,
                },
                _ => return None,
            },
            _ => return None,
        };
        self.actions.get(&name.to_string()).cloned()
    }
}

fn is_schedule(call: &ExprMethodCall) -> bool {
    call.method.to_string().starts_with("schedule")
}

impl Visit<'_> for Probes {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Fn(function) => self.function(&function.sig, &function.block),
            Item::Impl(_) => visit::visit_item(self, item),
            _ => {}
        }
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        if let syn::ImplItem::Fn(function) = item {
            self.function(&function.sig, &function.block);
        }
    }

    fn visit_expr_const(&mut self, _: &syn::ExprConst) {}

    fn visit_stmt(&mut self, statement: &Stmt) {
        let name = match statement {
            Stmt::Item(item) => return self.visit_item(item),
            Stmt::Local(local) => self.bound_name(local),
            Stmt::Expr(expression, _) => self.receiver_name(expression),
            Stmt::Macro(_) => None,
        };
        let contents = Contents::of(|contents| contents.visit_stmt(statement));
        self.statement(statement, &contents, name);
        visit::visit_stmt(self, statement);
    }

    fn visit_expr_closure(&mut self, closure: &ExprClosure) {
        let body = &*closure.body;
        let range = body.span().byte_range();
        self.add(range.start, &format!("{{ {CALL}"));
        if !matches!(body, Expr::Block(_)) {
            let contents = Contents::of(|contents| contents.visit_expr(body));
            self.statement(body, &contents, self.receiver_name(body));
        }
        self.visit_expr(body);
        self.add(range.end, "}");
    }
}

/// What a piece of code has inside it.
#[derive(Default)]
struct Contents {
    has_block: bool,
    schedules: bool,
}

impl Contents {
    fn of(visit: impl FnOnce(&mut Self)) -> Self {
        let mut contents = Self::default();
        visit(&mut contents);
        contents
    }
}

impl Visit<'_> for Contents {
    fn visit_block(&mut self, block: &Block) {
        self.has_block = true;
        visit::visit_block(self, block);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.schedules |= match expression {
            Expr::Closure(_) => true,
            Expr::MethodCall(call) => is_schedule(call) || call.method == "unsubscribe",
            _ => false,
        };
        visit::visit_expr(self, expression);
    }
}
