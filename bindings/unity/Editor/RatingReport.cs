namespace Aether
{
    /// <summary>A model's rating in words, for the inspectors.</summary>
    internal static class RatingReport
    {
        /// <summary>Returns the rating, the main figures, and what to cut to earn the next rating.</summary>
        public static string Describe(AetherModel model)
        {
            AetherRating rating = model.GetInfo().Rating;
            AetherStats stats = model.GetStats();
            string text = $"Rating: {rating}\n{stats.Triangles:N0} triangles, {stats.Bones:N0} bones, " +
                $"{stats.MaterialSlots:N0} material slots, {stats.TextureMib:N0} MiB of textures";
            if (rating == AetherRating.S) return text;
            AetherRating nextRating = rating + 1;
            return $"{text}\n\nFor {nextRating}:\n{AetherStages.GetAdvice(stats, AetherBudget.Default, nextRating)}";
        }
    }
}
