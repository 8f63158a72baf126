namespace Aether
{
    /// <summary>A model's rating in words, for the inspectors.</summary>
    internal static class RatingReport
    {
        /// <summary>The rating, the main figures, and what to cut for the next rating.</summary>
        public static string Describe(AetherModel model)
        {
            AetherRating rating = model.GetInfo().Rating;
            AetherStats stats = model.GetStats();
            string text = $"Rating: {rating}\n{stats.Triangles:N0} triangles, {stats.Bones:N0} bones, " +
                $"{stats.MaterialSlots:N0} material slots, {stats.TextureMib:N0} MiB of textures";
            if (rating == AetherRating.S) return text;
            return $"{text}\n\nFor {rating + 1}:\n{AetherStages.GetAdvice(stats, AetherBudget.Default, rating + 1)}";
        }
    }
}
