//! The ACS that does what Hexen-format lines and sectors cannot, as bytecode and as source.

use std::fmt;

use indexmap::IndexSet;

use super::meaning::Call;

/// Runs as the level starts.
const START_SCRIPT: i32 = 999;
/// Runs when a guarded line is shot. A line has one byte for its number.
const SHOT_SCRIPT: i32 = 255;
/// Added to the number of a script that runs as the level starts.
const OPEN: i32 = 1000;
/// `ClassifyActor`'s bits for a player and for a missile.
const PLAYER_OR_MISSILE: i32 = 2 | 128;
const SET_LINE_ACTIVATION: i32 = 76;

mod op {
    pub(super) const TERMINATE: i32 = 1;
    pub(super) const PUSH: i32 = 3;
    pub(super) const SPECIAL: i32 = 8;
    pub(super) const ADD: i32 = 14;
    pub(super) const MULTIPLY: i32 = 16;
    pub(super) const PUSH_ARGUMENT: i32 = 28;
    pub(super) const DROP: i32 = 54;
    pub(super) const AND: i32 = 72;
    pub(super) const JUMP_UNLESS: i32 = 79;
    pub(super) const JUMP_ON_CASE: i32 = 84;
    pub(super) const SET_LINE_SPECIAL: i32 = 99;
    pub(super) const SET_RESULT: i32 = 257;
    pub(super) const SPECIAL_WITH_RESULT: i32 = 263;
    pub(super) const CLASSIFY_ACTOR: i32 = 348;
    pub(super) const CALL_FUNCTION: i32 = 351;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Statement {
    Run(Call),
    SetSpecial { id: i32, call: Call },
    SetActivation { id: i32, bits: i32 },
}

/// What a player's shot does to one kind of line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shot {
    /// The line counts as worked if this succeeds, or if there is none.
    call: Option<Call>,
    on_success: Option<Statement>,
}

#[derive(Default)]
pub(super) struct Scripts {
    start: Vec<Statement>,
    shots: IndexSet<Shot>,
}

impl Scripts {
    pub(super) fn is_empty(&self) -> bool {
        self.start.is_empty() && self.shots.is_empty()
    }

    pub(super) fn at_start(&mut self, statement: Statement) {
        self.start.push(statement);
    }

    /// The special of a line that makes a call unless a monster shoots it. A dummy only changes
    /// its switch.
    pub(super) fn shot(&mut self, call: Call, is_dummy: bool) -> Call {
        let shot = Shot { call: (!is_dummy).then_some(call), on_success: None };
        guard(self.shots.insert_full(shot).0)
    }

    /// As [`shot`](Self::shot), for a line that makes two calls by turns.
    pub(super) fn alternating_shots(&mut self, id: i32, calls: [Call; 2]) -> Call {
        let first = self.shots.len();
        for (call, next) in calls.into_iter().zip([first + 1, first]) {
            let on_success = Some(Statement::SetSpecial { id, call: guard(next) });
            self.shots.insert(Shot { call: Some(call), on_success });
        }
        guard(first)
    }

    /// A BEHAVIOR lump in Hexen's layout, in which every word has 32 bits.
    pub(super) fn bytecode(&self) -> Vec<u8> {
        let mut code = Code(vec![i32::from_le_bytes(*b"ACS\0"), 0]);
        let mut directory = Vec::new();
        if !self.start.is_empty() {
            directory.push([OPEN + START_SCRIPT, code.here(), 0]);
            self.start.iter().for_each(|statement| code.statement(statement));
            code.0.push(op::TERMINATE);
        }
        if !self.shots.is_empty() {
            directory.push([SHOT_SCRIPT, code.here(), 2]);
            code.shots(&self.shots);
        }
        code.land(1);
        code.0.push(directory.len() as i32);
        code.0.extend(directory.into_iter().flatten());
        // The count of strings.
        code.0.push(0);
        code.0.into_iter().flat_map(i32::to_le_bytes).collect()
    }

    /// The same scripts, for a compiler.
    pub(super) fn source(&self) -> String {
        let mut lines = vec![
            "// lumpkit wrote these scripts when it converted the map from Doom format.".to_owned(),
            "// Keep them, and add your own below.\n#include \"zcommon.acs\"".into(),
        ];
        if !self.start.is_empty() {
            lines.push("\n// What a line or sector has no room for.".into());
            lines.push(format!("script {START_SCRIPT} OPEN\n{{"));
            lines.extend(self.start.iter().map(|statement| format!("    {statement};")));
            lines.push("}".into());
        }
        if !self.shots.is_empty() {
            lines.push(format!(
                "\n// Lines that are shot, and that monsters must not work.\n\
                 script {SHOT_SCRIPT} (int low, int high)\n{{\n    SetResultValue(0);\n    \
                 if (!(ClassifyActor(0) & (ACTOR_PLAYER | ACTOR_MISSILE))) terminate;\n    \
                 switch (low + high * 256)\n    {{"
            ));
            for (case, Shot { call, on_success }) in self.shots.iter().enumerate() {
                lines.push(format!("    case {case}:"));
                lines.extend(call.map(|it| format!("        if (!{}) terminate;", Invocation(it))));
                lines.extend(on_success.map(|statement| format!("        {statement};")));
                lines.push("        SetResultValue(1);\n        terminate;".into());
            }
            lines.push("    }\n}".into());
        }
        lines.join("\n") + "\n"
    }
}

fn guard(case: usize) -> Call {
    Call::new("ACS_ExecuteWithResult", &[SHOT_SCRIPT, case as i32 & 255, case as i32 >> 8])
}

struct Code(Vec<i32>);

impl Code {
    fn here(&self) -> i32 {
        self.0.len() as i32 * 4
    }

    /// Adds a jump, and returns the word that [`land`](Self::land) fills with its address.
    fn jump(&mut self, instruction: &[i32]) -> usize {
        self.0.extend(instruction.iter().chain([&0]));
        self.0.len() - 1
    }

    fn land(&mut self, jump: usize) {
        self.0[jump] = self.here();
    }

    fn call(&mut self, values: &[i32], instruction: &[i32]) {
        self.0.extend(values.iter().flat_map(|&value| [op::PUSH, value]));
        self.0.extend(instruction);
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Run(call) => self.call(&call.args, &[op::SPECIAL, call.special.into()]),
            Statement::SetSpecial { id, call } => {
                self.call(&[id, call.special.into()], &[]);
                self.call(&call.args, &[op::SET_LINE_SPECIAL]);
            }
            Statement::SetActivation { id, bits } => {
                self.call(&[id, bits], &[op::CALL_FUNCTION, 2, SET_LINE_ACTIVATION, op::DROP]);
            }
        }
    }

    fn shots(&mut self, shots: &IndexSet<Shot>) {
        self.call(&[0], &[op::SET_RESULT]);
        self.call(&[0], &[op::CLASSIFY_ACTOR, op::PUSH, PLAYER_OR_MISSILE, op::AND]);
        let mut to_end = vec![self.jump(&[op::JUMP_UNLESS])];
        self.0.extend([op::PUSH_ARGUMENT, 0, op::PUSH_ARGUMENT, 1]);
        self.call(&[256], &[op::MULTIPLY, op::ADD]);
        let cases = 0..shots.len() as i32;
        let cases: Vec<_> = cases.map(|case| self.jump(&[op::JUMP_ON_CASE, case])).collect();
        self.0.extend([op::DROP, op::TERMINATE]);
        for (case, Shot { call, on_success }) in cases.into_iter().zip(shots) {
            self.land(case);
            if let Some(call) = call {
                self.call(&call.args, &[op::SPECIAL_WITH_RESULT, call.special.into()]);
                to_end.push(self.jump(&[op::JUMP_UNLESS]));
            }
            on_success.iter().for_each(|statement| self.statement(statement));
            self.call(&[1], &[op::SET_RESULT, op::TERMINATE]);
        }
        to_end.into_iter().for_each(|jump| self.land(jump));
        self.0.push(op::TERMINATE);
    }
}

/// A call as ACS source, where each special insists on its own number of arguments.
struct Invocation(Call);

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (special, args) = (self.0.name(), self.0.args);
        let count = match special {
            "Exit_Normal" | "Exit_Secret" => 1,
            "Floor_RaiseToLowestCeiling" | "Plat_RaiseAndStayTx0" => 2,
            "Floor_RaiseByValue" | "Sector_ChangeFlags" | "TranslucentLine" => 3,
            _ => 5,
        };
        write!(f, "{special}({})", Arguments(&args[..count]))
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(call) => Invocation(*call).fmt(f),
            Self::SetSpecial { id, call } => {
                write!(f, "SetLineSpecial({id}, {}, {})", call.name(), Arguments(&call.args))
            }
            Self::SetActivation { id, bits } => write!(f, "SetLineActivation({id}, {bits})"),
        }
    }
}

struct Arguments<'a>(&'a [i32]);

impl fmt::Display for Arguments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(i32::to_string).collect::<Vec<_>>().join(", "))
    }
}
