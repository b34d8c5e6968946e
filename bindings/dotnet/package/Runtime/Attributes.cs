// Stand-ins for what only some platforms have.

#if !NET
namespace System.Runtime.CompilerServices
{
    internal static class IsExternalInit { }
}

namespace Hitlock
{
    [System.AttributeUsage(System.AttributeTargets.All)]
    internal sealed class JsonIncludeAttribute : System.Attribute { }

    [System.AttributeUsage(System.AttributeTargets.All)]
    internal sealed class JsonIgnoreAttribute : System.Attribute { }
}
#endif
