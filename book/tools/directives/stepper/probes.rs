//! Adds calls to the recorder to a program's text, much as a coverage tool would.

use std::collections::HashSet;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprClosure, ExprMethodCall, Item, Local, Member, Pat, Signature, Stmt};

use super::insertions::{Insertions, lines};

const PRINT: &str = r#"
macro_rules! print { ($($all:tt)*) => { ::recorder::print(&format!($($all)*)) } }
macro_rules! println {
    () => { ::recorder::print("\n") };
    ($($all:tt)*) => { ::recorder::print(&(format!($($all)*) + "\n")) };
}
"#;

const CALL: &str = "let _call = ::recorder::call();";

/// Variables with these names say less about an action than what it prints.
const VAGUE: [&str; 3] = ["action", "handle", "subscription"];

/// Adds the probes, and takes the name `main` for [`main`].
pub fn insert(text: &mut Insertions) {
    let (syntax, actions) = (text.syntax.clone(), HashSet::new());
    text.before(&syntax.items[0], PRINT);
    Probes { text, actions }.visit_file(&syntax);
}

/// A `main` that prints `json`, an expression that runs `program`.
pub fn main(json: &str) -> String {
    format!(
        "\nfn main() {{ let program = || ::std::panic::catch_unwind(recorded_main); \
         ::std::println!(\"{{}}\", {json}); }}\n"
    )
}

struct Probes<'a> {
    text: &'a mut Insertions,
    /// The variables that hold an action from `Scheduler::action`.
    actions: HashSet<String>,
}

impl Probes<'_> {
    /// A helper that only computes or prints is left alone, so that its caller stays current.
    fn function(&mut self, signature: &Signature, body: &Block) {
        let mut schedules = Schedules(false);
        schedules.visit_block(body);
        if signature.ident == "main" {
            self.text.before(&signature.ident, "recorded_");
        } else if signature.constness.is_some() || !schedules.0 {
            return;
        }
        self.text.at_start_of(body, CALL);
        self.visit_block(body);
    }

    fn statement(&mut self, node: &impl Spanned, lines: String, name: Option<String>) {
        let name = name.filter(|name| !name.starts_with('_') && !VAGUE.contains(&name.as_str()));
        let name = name.map_or(String::new(), |name| format!("::recorder::name({name:?});"));
        let probe = format!("::recorder::at({lines}); {name}");
        self.text.before(node, &probe);
    }

    /// `x` in `let x = Asap.schedule(…)` or `let x = Asap.action(…)`.
    fn bound_name(&mut self, local: &Local) -> Option<String> {
        let (Pat::Ident(variable), Expr::MethodCall(call)) =
            (&local.pat, &*local.init.as_ref()?.expr)
        else {
            return None;
        };
        if call.method == "action" {
            self.actions.insert(variable.ident.to_string());
        }
        (is_schedule(call) || call.method == "action").then(|| variable.ident.to_string())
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

impl Visit<'_> for Probes<'_> {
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
        self.statement(
            statement,
            lines(statement, |it| it.visit_stmt(statement)),
            name,
        );
        visit::visit_stmt(self, statement);
    }

    fn visit_expr_closure(&mut self, closure: &ExprClosure) {
        let body = &*closure.body;
        self.text.before(body, &format!("{{ {CALL}"));
        if !matches!(body, Expr::Block(_)) {
            let lines = lines(body, |it| it.visit_expr(body));
            self.statement(body, lines, self.receiver_name(body));
        }
        self.visit_expr(body);
        self.text.after(body, "}");
    }
}

/// Whether some code has a closure, or a call that schedules or cancels.
struct Schedules(bool);

impl Visit<'_> for Schedules {
    fn visit_expr(&mut self, expression: &Expr) {
        self.0 |= match expression {
            Expr::Closure(_) => true,
            Expr::MethodCall(call) => is_schedule(call) || call.method == "unsubscribe",
            _ => false,
        };
        visit::visit_expr(self, expression);
    }
}
