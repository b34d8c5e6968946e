using System;

namespace Hitlock
{
    /// <summary>A buffer for the hits of a batch of queries. Keep one and use it again: then nothing is allocated.</summary>
    public sealed class BatchHits
    {
        private nuint[] _ends = new nuint[16];
        private OptHit[] _blockers = Array.Empty<OptHit>();

        /// <summary>The number of queries in the latest batch.</summary>
        public int Count { get; internal set; }

        internal Results<Hit> Hits { get; } = new Results<Hit>();

        /// <summary>The hits of the query at this place.</summary>
        public Span<Hit> this[int query] => (uint)query < Count
            ? Hits.Span[(query == 0 ? 0 : (int)_ends[query - 1])..(int)_ends[query]]
            : throw new ArgumentOutOfRangeException(nameof(query));

        /// <summary>Empties it, and gives room for where each query's hits end.</summary>
        internal nuint[] Begin(int queries)
        {
            if (_ends.Length < queries)
                _ends = new nuint[Math.Max(queries, 2 * _ends.Length)];
            Count = 0;
            return _ends;
        }

        /// <summary>Room for the blockers of so many queries.</summary>
        internal Span<OptHit> Blockers(int queries)
        {
            if (_blockers.Length < queries)
                _blockers = new OptHit[2 * queries];
            return _blockers.AsSpan(0, queries);
        }
    }
}
