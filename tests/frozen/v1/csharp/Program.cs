using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using Aether;

/// <summary><c>Harness AVATAR</c> plays the scene and checks the binding. With no arguments, it lists the binding's members.</summary>
internal static class Program
{
    public static void Require(bool holds, [CallerMemberName] string test = null, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"{test} failed at line {line}");
    }

    public static AetherException Refusal(Action call)
    {
        try
        {
            call();
        }
        catch (AetherException cause)
        {
            return cause;
        }
        throw new Exception("The call was not refused.");
    }

    private static void Main(string[] arguments)
    {
        if (arguments.Length == 0)
        {
            foreach (string member in Members.Describe()) Console.WriteLine(member);
            return;
        }
        Require(AetherStages.IsLibraryCompatible);
        byte[] file = File.ReadAllBytes(arguments[0]);
        Require(Scene.Play(file).Any(own => own != 0));
        Lifetimes.Check(file);
        Helpers.Check(file);
        Methods.Check(file);
        Require(QuickStart.Run(arguments[0]).Max(vertex => vertex.Position.Y) > 1.6f);
    }
}
