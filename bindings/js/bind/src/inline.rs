//! Writes out in place two things that would be calls: products of 128 bits, for which the compiler
//! calls `__multi3`, and short copies, for which V8 calls `memmove`. The engine is full of both.

use walrus::ir::BinaryOp::{I64Add, I64And, I64Mul, I64ShrS, I64ShrU, I64Sub};
use walrus::ir::{self, BinaryOp, Instr, InstrSeq, LoadKind, MemArg, StoreKind, Value, VisitorMut};
use walrus::{FunctionId, LocalId, MemoryId, Module, ValType};

const VECTOR_BYTES: u64 = 16;
/// A copy holds all its bytes in vectors at once, so its two ends may overlap.
const MOST_VECTORS: usize = 16;

pub fn inline(module: &mut Module) -> walrus::Result<()> {
    let mut inliner = Inliner {
        memory: module.get_memory_id()?,
        multi3: module.funcs.by_name("__multi3"),
        addresses: [ValType::I32; 2].map(|kind| module.locals.add(kind)),
        words: [ValType::I64; 5].map(|kind| module.locals.add(kind)),
        vectors: [ValType::V128; MOST_VECTORS].map(|kind| module.locals.add(kind)),
    };
    for (_, function) in module.funcs.iter_local_mut() {
        ir::dfs_pre_order_mut(&mut inliner, function, function.entry_block());
    }
    Ok(())
}

/// With the locals that its code uses.
struct Inliner {
    memory: MemoryId,
    multi3: Option<FunctionId>,
    addresses: [LocalId; 2],
    words: [LocalId; 5],
    vectors: [LocalId; MOST_VECTORS],
}

impl VisitorMut for Inliner {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        for (instruction, place) in std::mem::take(&mut block.instrs) {
            let last_argument = match block.instrs.last() {
                Some((Instr::Const(constant), _)) => Some(constant.value),
                _ => None,
            };
            let code = match (instruction, last_argument) {
                (Instr::Call(call), last) if Some(call.func) == self.multi3 => self
                    .product(if matches!(last, Some(Value::I64(0))) { I64ShrU } else { I64ShrS }),
                (Instr::MemoryCopy(_), Some(Value::I32(length))) if is_short(length) => {
                    self.copy(length as u64)
                }
                (other, _) => vec![other],
            };
            block.instrs.extend(code.into_iter().map(|instruction| (instruction, place)));
        }
    }
}

fn is_short(length: i32) -> bool {
    (VECTOR_BYTES..=VECTOR_BYTES * MOST_VECTORS as u64).contains(&(length as u64))
}

impl Inliner {
    /// Takes `(to, a, a_high, b, b_high)`. It multiplies the low words by halves, with or without
    /// signs as `shift` has it. Either is right, but the rest is 0 if the factors were widened that
    /// way, and then V8 drops it.
    fn product(&self, shift: BinaryOp) -> Code {
        let ([to, _], [a, a_high, b, b_high, first]) = (self.addresses, self.words);
        let (add, mul) = (|x, y| binary(x, I64Add, y), |x, y| binary(x, I64Mul, y));
        let (low, high) =
            (|x| binary(x, I64And, int(u32::MAX.into())), |x| binary(x, shift, int(32)));
        let widened = |word| {
            if matches!(shift, I64ShrS) { binary(get(word), shift, int(63)) } else { int(0) }
        };
        let beyond = |word, own| binary(get(own), I64Sub, widened(word));

        let carry = binary(mul(low(get(a)), low(get(b))), I64ShrU, int(32));
        let second = add(mul(low(get(a)), high(get(b))), low(get(first)));
        let top = add(mul(high(get(a)), high(get(b))), add(high(get(first)), high(second)));
        let rest = add(mul(beyond(a, a_high), get(b)), mul(beyond(b, b_high), get(a)));
        let word = StoreKind::I64 { atomic: false };
        [
            pop(&[b_high, b, a_high, a, to]),
            add(mul(high(get(a)), low(get(b))), carry),
            pop(&[first]),
            self.store(word, to, 0, mul(get(a), get(b))),
            self.store(word, to, 8, add(top, rest)),
        ]
        .concat()
    }

    /// Takes `(to, from, length)`. The last vector ends with the last byte.
    fn copy(&self, length: u64) -> Code {
        let (memory, [to, from]) = (self.memory, self.addresses);
        let (mut loads, mut stores) = (Code::new(), Code::new());
        for (start, vector) in (0..length).step_by(VECTOR_BYTES as usize).zip(self.vectors) {
            let offset = start.min(length - VECTOR_BYTES);
            let load = ir::Load { memory, kind: LoadKind::V128, arg: MemArg { align: 1, offset } };
            loads.extend([get(from), vec![load.into()], pop(&[vector])].concat());
            stores.extend(self.store(StoreKind::V128, to, offset, get(vector)));
        }
        [vec![ir::Drop {}.into()], pop(&[from, to]), loads, stores].concat()
    }

    fn store(&self, kind: StoreKind, to: LocalId, offset: u64, value: Code) -> Code {
        let store = ir::Store { memory: self.memory, kind, arg: MemArg { align: 1, offset } };
        [get(to), value, vec![store.into()]].concat()
    }
}

type Code = Vec<Instr>;

fn get(local: LocalId) -> Code {
    vec![ir::LocalGet { local }.into()]
}

fn pop(locals: &[LocalId]) -> Code {
    locals.iter().map(|&local| ir::LocalSet { local }.into()).collect()
}

fn int(value: i64) -> Code {
    vec![ir::Const { value: Value::I64(value) }.into()]
}

fn binary(left: Code, op: BinaryOp, right: Code) -> Code {
    [left, right, vec![ir::Binop { op }.into()]].concat()
}
