using System;

namespace Hitlock.Tests
{
    /// <summary>Both commands read and write files in the working folder.</summary>
    internal static class Program
    {
        private static void Main(string[] arguments)
        {
            string host = Type.GetType("Mono.Runtime") == null ? "dotnet" : "mono";
            if (arguments[0] == "match")
            {
                Match.Run(host);
                return;
            }
            Maths.Run(arguments[1]);
            Worlds.Run();
            Sims.Run();
            Replays.Run();
            Misuse.Run();
            Garbage.Run();
            Console.WriteLine($"ok: the C# API on {host}");
        }
    }
}
