using System;
using System.Runtime.CompilerServices;
using Aether;

/// <summary>
/// <c>Harness check</c>, from the repository's root, calls the binding. With no arguments, it lists the binding's members.
/// </summary>
internal static class Program
{
    public static void Require(bool holds, [CallerMemberName] string test = null, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"{test} failed at line {line}");
    }

    private static void Main(string[] arguments)
    {
        if (arguments.Length == 0)
        {
            foreach (string member in Members.Describe()) Console.WriteLine(member);
            return;
        }
        Require(AetherStages.IsLibraryCompatible);
        Methods.Check();
    }
}
