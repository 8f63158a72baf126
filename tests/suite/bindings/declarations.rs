//! Writes the ABI's constants, structs and functions as C#.

use cbindgen::Bindings;
use cbindgen::ir::{Documentation, Field, Function, ItemContainer, Literal, PrimitiveType, Struct, Type};

use super::abi::structs;

/// The prefixes of the constants that make an enum, and of those that make flags.
const ENUMS: &str = "SIDE SPINE_LOCK CALIBRATION VISEME SHADER GAZE FACE_TRACKER PROPERTY TIER SHADING ALPHA OUTLINE WRAP SLOT ATTRIBUTE \
    TEXT WEARERS COMMERCIAL_USE MODIFICATION HUMAN_BONE PACKET_QUALITY RATING RELATIVE_TO SPACE BACKEND SKINNING WARNING \
    ANCHOR TARGET SOCKET VOLUME SHAPE NAME DEBUG TEXTURE_FORMAT BVH_UP BVH_ROOT BVH_REST";
const FLAGS: &str = "GPU_FORMAT LOAD PERMUTATION PACKET_PART TRACKER EMOTE_MASK DRAW OPTIMIZE";

pub fn pascal(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase()).collect()
}

fn enum_name(prefix: &str) -> String {
    let name = match prefix {
        "WARNING" | "TARGET" | "VOLUME" | "NAME" | "DEBUG" => &format!("{prefix}_KIND"),
        "SHAPE" => "VOLUME_SHAPE",
        "LOAD" | "DRAW" | "OPTIMIZE" => &format!("{prefix}_FLAGS"),
        other => other,
    };
    format!("Aether{}", pascal(name))
}

fn prefixes() -> impl Iterator<Item = &'static str> {
    ENUMS.split(' ').chain(FLAGS.split(' '))
}

/// A comment's first paragraph. The header has the rest.
fn summary(documentation: &Documentation, indent: &str) -> String {
    let paragraph = documentation.doc_comment.iter().take_while(|line| !line.trim().is_empty());
    let text = paragraph.map(String::as_str).collect::<String>().replace('&', "&amp;").replace('<', "&lt;");
    if text.is_empty() { text } else { format!("{indent}/// <summary>{}</summary>\n", text.trim()) }
}

fn is_handle(own: &Struct) -> bool {
    matches!(&own.fields[..], [only] if only.name == "id")
}

fn type_name(abi: &Bindings, ty: &Type) -> String {
    match ty {
        Type::Ptr { ty, .. } => type_name(abi, ty) + "*",
        Type::FuncPtr { .. } => "IntPtr".into(),
        Type::Path(path) if ["AetherJobDispatcher", "AetherProgressCallback"].contains(&path.name()) => "IntPtr".into(),
        Type::Path(path) if structs(abi).any(|own| own.export_name == path.name() && is_handle(own)) => {
            format!("{}Id", path.name())
        }
        Type::Path(path) => path.name().into(),
        Type::Primitive(primitive) => match primitive.to_repr_rust() {
            "c_void" => "void",
            "c_char" | "u8" => "byte",
            "i16" => "short",
            "u16" => "ushort",
            "i32" => "int",
            "u32" => "uint",
            "u64" => "ulong",
            "usize" => "nuint",
            "f32" => "float",
            other => panic!("C# has no type for {other}"),
        }
        .into(),
        Type::Array(..) => panic!("an array can only be a field"),
    }
}

/// A number whose description names a family of constants has that family's type.
fn described_type(abi: &Bindings, ty: &Type, documentation: &Documentation) -> String {
    let (plain, text) = (type_name(abi, ty), documentation.doc_comment.concat());
    let named = prefixes().find(|prefix| text.contains(&format!("`AETHER_{prefix}_")));
    named.filter(|_| ["uint", "ulong"].contains(&plain.as_str())).map_or(plain, enum_name)
}

/// `described` is the field's own documentation, or that of the one before which it continues.
fn field(abi: &Bindings, Field { name, ty, documentation, .. }: &Field, described: &Documentation) -> String {
    let (doc, public) = (summary(documentation, "        "), pascal(name));
    let Type::Array(element, length) = ty else {
        let ty = described_type(abi, ty, described);
        return format!("{doc}        public {ty} {public};\n");
    };
    let (plain, length) = (type_name(abi, element), length.as_str());
    if plain == "float" && ["2", "3", "4"].contains(&length) {
        return format!("{doc}        public AetherFloat{length} {public};\n");
    }
    let view = format!("MemoryMarshal.CreateSpan(ref {name}[0], {length})");
    let property = match (&**element, described_type(abi, element, described)) {
        (Type::Primitive(PrimitiveType::Char), _) => format!("string {public} => Utf8.Decode({view})"),
        (_, ty) if ty == plain => format!("Span<{ty}> {public} => {view}"),
        (_, ty) => format!("Span<{ty}> {public} => MemoryMarshal.Cast<{plain}, {ty}>({view})"),
    };
    format!("        private fixed {plain} {name}[{length}];\n{doc}        public {property};\n")
}

fn structure(abi: &Bindings, own: &Struct) -> String {
    let name = own.export_name.clone() + if is_handle(own) { "Id" } else { "" };
    let mut text = summary(&own.documentation, "    ");
    text += &format!("    [StructLayout(LayoutKind.Sequential)]\n    public unsafe partial struct {name}\n    {{\n");
    for (index, own_field) in own.fields.iter().enumerate() {
        // `previous_tier` is typed as `tier` is.
        let base = own_field.name.trim_start_matches("previous_");
        let described = own.fields[..index].iter().find(|other| other.name == base).unwrap_or(own_field);
        text += &field(abi, own_field, &described.documentation);
    }
    let fills = |function: &&Function| {
        function.path.name().ends_with("_default") && type_name(abi, &function.args[0].ty) == format!("{name}*")
    };
    if let Some(function) = abi.functions.iter().find(fills).map(|function| function.path.name()) {
        text += &format!(
            "        /// <summary>The defaults. Start from these, and never from <c>new</c>.</summary>\n        \
             public static {name} Default {{ get {{ {name} own; AetherException.Check(AetherNative.{function}(&own, \
             (nuint)sizeof({name}))); return own; }} }}\n"
        );
    }
    text + "    }\n\n"
}

fn constants(abi: &Bindings, prefix: Option<&str>) -> impl Iterator<Item = (String, String, String)> {
    abi.constants.iter().filter_map(move |constant| {
        let name = constant.export_name.strip_prefix("AETHER_")?;
        let family = prefixes().find(|own| name.strip_prefix(own).is_some_and(|rest| rest.starts_with('_')));
        let Literal::Expr(value) = &constant.value else { panic!("{name} is no plain number") };
        let member = pascal(&name[family.map_or(0, |own| own.len() + 1)..]);
        (family == prefix).then(|| (summary(&constant.documentation, "        "), member, value.clone()))
    })
}

fn enums(abi: &Bindings) -> String {
    let mut text = String::new();
    for prefix in prefixes() {
        let flags = if FLAGS.split(' ').any(|own| own == prefix) { "    [Flags]\n" } else { "" };
        let width = if prefix == "LOAD" { "ulong" } else { "uint" };
        text += &format!("    /// <summary>The `AETHER_{prefix}_` constants.</summary>\n");
        text += &format!("{flags}    public enum {} : {width}\n    {{\n", enum_name(prefix));
        text.extend(constants(abi, Some(prefix)).map(|(doc, name, value)| format!("{doc}        {name} = {value},\n")));
        text += "    }\n\n";
    }
    for item in &abi.items {
        let ItemContainer::Enum(own) = item else { continue };
        text += &format!("{}    public enum {}\n    {{\n", summary(&own.documentation, "    "), own.export_name);
        for variant in &own.variants {
            let Some(Literal::Expr(value)) = &variant.discriminant else { panic!("{} has no number", variant.name) };
            text += &format!(
                "{}        {} = {value},\n",
                summary(&variant.documentation, "        "),
                pascal(variant.export_name.trim_start_matches("AETHER_STATUS_"))
            );
        }
        text += "    }\n\n";
    }
    text
}

pub fn generate(abi: &Bindings) -> String {
    let mut text = String::from(
        "// Generated from src/ffi by `cargo test --test suite committed`. Do not edit.\n\n\
         using System;\nusing System.Runtime.InteropServices;\n\nnamespace Aether\n{\n",
    );
    text += &enums(abi);
    text.extend(structs(abi).map(|own| structure(abi, own)));
    text += "    /// <summary>The C functions and constants, as aether_avatar.h has them.</summary>
    public static unsafe class AetherNative
    {
#if (UNITY_IOS || UNITY_VISIONOS) && !UNITY_EDITOR
        private const string Library = \"__Internal\";
#else
        private const string Library = \"aether_avatar\";
#endif
";
    for (doc, name, value) in constants(abi, None) {
        let ty = if value.parse::<i32>().is_ok() { "int" } else { "uint" };
        text += &format!("{doc}        public const {ty} {name} = {value};\n");
    }
    for function in &abi.functions {
        let arguments = function.args.iter().map(|argument| {
            let name = argument.name.as_deref().unwrap();
            format!(
                "{} {}{name}",
                type_name(abi, &argument.ty),
                if ["out", "event"].contains(&name) { "@" } else { "" }
            )
        });
        text += &format!(
            "\n{}        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]\n        \
             public static extern {} {}({});\n",
            summary(&function.documentation, "        "),
            type_name(abi, &function.ret),
            function.path.name(),
            arguments.collect::<Vec<_>>().join(", ")
        );
    }
    text + "    }\n}\n"
}
