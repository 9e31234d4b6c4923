// Turns names from the source into distinct WGSL identifiers.
import { fromByteString } from "../../ir/interned.ts";

const KEYWORDS = `alias break case const const_assert continue continuing default diagnostic discard else enable false fn
  for if let loop override requires return struct switch true var while`;

const RESERVED = `NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
  binding_array cast catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept
  const_cast consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum
  explicit export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp
  impl implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
  mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
  operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
  readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
  static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef typeid
  typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield`;

/** These could be shadowed, but our code, or a shader that includes it, may need them. */
const PREDECLARED = `array atomic bool f16 f32 i32 ptr sampler sampler_comparison u32 function private read read_write
  storage uniform workgroup write abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh
  countLeadingZeros countOneBits countTrailingZeros cross degrees determinant distance dot exp exp2 extractBits faceForward
  firstLeadingBit firstTrailingBit floor fma fract frexp insertBits inverseSqrt ldexp length log log2 max min mix modf
  normalize pow quantizeToF16 radians reflect refract reverseBits round saturate select sign sin sinh smoothstep sqrt step
  storageBarrier tan tanh transpose trunc workgroupBarrier workgroupUniformLoad`;

/** The families of predeclared names, and the prefix of those that the emitter makes up. */
const TAKEN_FORMS =
  /^(nc_|(vec[234]|mat[234]x[234])[fhiu]?$|(atomic|subgroup|quad|texture)[A-Z]|texture_|(un)?pack[24]x|dot4[IU]8|dpd[xy]|fwidth)/;

/** The letters of Latin, Greek, Cyrillic, kana, CJK and Hangul, which every version of WGSL allows. */
const NOT_ALLOWED = /[^\wÀ-ÖØ-öø-ʯΑ-ΡΣ-ϵЀ-ҁҊ-ԧぁ-ゖァ-ヺ一-龥가-힣]/g;

let unusable: ReadonlySet<string> | undefined;

function identifierFor(byteString: string): string {
  const isPlain = /^[a-z]\w*$/i.test(byteString);
  const name = isPlain ? byteString : fromByteString(byteString).replace(NOT_ALLOWED, "_").replace(/^__+/, "_");
  if (!isPlain && /^(\d|_?$)/.test(name)) return `v${name}`;
  if (TAKEN_FORMS.test(name)) return `_${name}`;
  unusable ??= new Set(`${KEYWORDS} ${RESERVED} ${PREDECLARED}`.split(/\s+/));
  return unusable.has(name) ? `${name}_` : name;
}

/** The function for a kind of atomic or sub-group op: `atomicMin` for "umin", `subgroupInclusiveAdd` for "inclusive_add". */
export const builtinOf = (family: string, kind: string): string =>
  family + kind.replace(/^[usf]m/, "m").replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());

/** The names of a module, or of a function, which hides none of its module's. */
export class Names {
  /** For each name in use, the last suffix that was tried on it. */
  private readonly suffixes = new Map<string, number>();
  private temporaries = 0;
  /** Temporaries are listed only once some other name could clash with one. */
  private listsAll = false;

  constructor(private readonly outer?: Names) {}

  /** An unused identifier, as close to the source's name as can be. A number says nothing, so it is not kept. */
  claim(wanted: string | undefined): string {
    if (wanted && /\D/.test(wanted)) return this.distinct(identifierFor(wanted));
    const name = `v${++this.temporaries}`;
    return this.listsAll || !this.outer || this.outer.listsAll ? this.distinct(name, true) : name;
  }

  /** `base` is an identifier, to which this may add a number. */
  distinct(base: string, isTemporary = false): string {
    if (!this.listsAll && /^v\d+$/.test(base)) {
      this.listsAll = true;
      for (let i = this.temporaries - Number(isTemporary); i > 0; i--) this.suffixes.set(`v${i}`, 0);
    }
    let name = base;
    if (this.isTaken(base)) {
      let suffix = this.suffixes.get(base) ?? 0;
      do name = `${base}${base.endsWith("_") ? "" : "_"}${++suffix}`;
      while (this.isTaken(name));
      this.suffixes.set(base, suffix);
    }
    this.suffixes.set(name, 0);
    return name;
  }

  private isTaken(name: string): boolean {
    return this.suffixes.has(name) || !!this.outer?.suffixes.has(name);
  }
}
