using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Aether;

/// <summary>All that a program can name in the binding, a line for each. members.txt has the first release's lines.</summary>
internal static class Members
{
    private const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.FlattenHierarchy;
    private static readonly Assembly Binding = typeof(AetherPose).Assembly;

    public static IEnumerable<string> Describe() => Binding.GetExportedTypes().SelectMany(Describe).OrderBy(line => line, StringComparer.Ordinal);

    private static IEnumerable<string> Describe(Type type)
    {
        string kind = type.IsEnum ? "enum" : type.IsValueType ? "struct" : "class";
        yield return $"{type.Name}: {kind} in {type.Namespace}";
        if (typeof(IDisposable).IsAssignableFrom(type)) yield return $"{type.Name}: IDisposable";
        // A property appears as its accessors.
        foreach (MemberInfo member in type.GetMembers(Public).Where(member => member.DeclaringType.Assembly == Binding))
        {
            if (member is FieldInfo field && !field.IsSpecialName) yield return $"{type.Name}.{field.Name}{Describe(field)}";
            if (member is MethodBase method) yield return $"{type.Name}.{method.Name}{Describe(method)}";
        }
    }

    // The ABI's version is the one constant that rises.
    private static string Describe(FieldInfo field) =>
        field.IsLiteral && field.Name != "AbiVersion" ? $" = {field.GetRawConstantValue()}" : $": {Name(field.FieldType)}";

    private static string Describe(MethodBase method)
    {
        string result = method is MethodInfo own ? Name(own.ReturnType) : "new";
        return $"({string.Join(", ", method.GetParameters().Select(Describe))}): {(method.IsStatic ? "static " : "")}{result}";
    }

    // A caller may pass an argument by its name, or leave out an optional one.
    private static string Describe(ParameterInfo parameter) =>
        $"{(parameter.IsOut ? "out " : "")}{Name(parameter.ParameterType)} {parameter.Name}{(parameter.IsOptional ? "?" : "")}";

    private static string Name(Type type) => type.ToString().Replace("System.", "").Replace("Aether.", "");
}
