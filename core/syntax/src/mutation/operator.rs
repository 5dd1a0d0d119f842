//! The kinds of change that a mutant may make.

macro_rules! operators {
    ($($variant:ident $name:literal),* $(,)?) => {
        /// Where two would make the same change, the earlier one names it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Operator {
            $($variant),*
        }

        impl Operator {
            /// The first nine are those of Proof-Driven Development.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }
    };
}

operators! {
    CmpBoundary "cmp-boundary",
    EqFlip "eq-flip",
    LogicFlip "logic-flip",
    ArithFlip "arith-flip",
    BoolFlip "bool-flip",
    NumOffByOne "num-offbyone",
    GuardTrue "guard-true",
    GuardFalse "guard-false",
    ReturnUndefined "return-undefined",
    CmpNegate "cmp-negate",
    MembershipFlip "membership-flip",
    NullishFlip "nullish-flip",
    RemainderFlip "remainder-flip",
    BitFlip "bit-flip",
    AssignFlip "assign-flip",
    NegationRemoval "negation-removal",
    TernaryTrue "ternary-true",
    TernaryFalse "ternary-false",
    LoopFalse "loop-false",
    BreakContinue "break-continue",
    StringChange "string-change",
    CollectionEmpty "collection-empty",
    MethodSwap "method-swap",
    OptionalChaining "optional-chaining",
    CallRemoval "call-removal",
    StatementRemoval "statement-removal",
}

impl Operator {
    pub fn of_pdd() -> &'static [Self] {
        &Self::ALL[..=Self::ReturnUndefined as usize]
    }

    /// What a binary or assigning operator may become, in any language that spells it this way.
    pub(super) fn swaps(token: &str) -> &'static [(Self, &'static str)] {
        use Operator::*;
        match token {
            "<" => &[(CmpBoundary, "<="), (CmpNegate, ">=")],
            "<=" => &[(CmpBoundary, "<"), (CmpNegate, ">")],
            ">" => &[(CmpBoundary, ">="), (CmpNegate, "<=")],
            ">=" => &[(CmpBoundary, ">"), (CmpNegate, "<")],
            "==" => &[(EqFlip, "!=")],
            "!=" => &[(EqFlip, "==")],
            "===" => &[(EqFlip, "!==")],
            "!==" => &[(EqFlip, "===")],
            "&&" => &[(LogicFlip, "||")],
            "||" => &[(LogicFlip, "&&")],
            "and" => &[(LogicFlip, "or")],
            "or" => &[(LogicFlip, "and")],
            "??" => &[(NullishFlip, "&&")],
            "+" => &[(ArithFlip, "-")],
            "-" => &[(ArithFlip, "+")],
            "*" => &[(ArithFlip, "/")],
            "/" | "//" => &[(ArithFlip, "*")],
            "%" => &[(RemainderFlip, "*")],
            "&" => &[(BitFlip, "|")],
            "|" | "^" => &[(BitFlip, "&")],
            "<<" => &[(BitFlip, ">>")],
            ">>" | ">>>" => &[(BitFlip, "<<")],
            "+=" => &[(AssignFlip, "-=")],
            "-=" => &[(AssignFlip, "+=")],
            "*=" => &[(AssignFlip, "/=")],
            "/=" | "//=" | "%=" => &[(AssignFlip, "*=")],
            "&=" => &[(AssignFlip, "|=")],
            "|=" | "^=" => &[(AssignFlip, "&=")],
            "<<=" => &[(AssignFlip, ">>=")],
            ">>=" => &[(AssignFlip, "<<=")],
            "&&=" => &[(AssignFlip, "||=")],
            "||=" | "??=" => &[(AssignFlip, "&&=")],
            "++" => &[(AssignFlip, "--")],
            "--" => &[(AssignFlip, "++")],
            _ => &[],
        }
    }
}
