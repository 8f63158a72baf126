#pragma once

#include "CoreMinimal.h"

/**
 * Finds a user's standing eye height with no help from them. The first level pose serves until the headset has been steady.
 * After that, only a steady height well above replaces it, as when someone who started in a chair gets up.
 */
class FAetherEyeHeightMeter
{
public:
	/** Gives whether the height has changed. */
	bool Take(const FTransform& Headset, float DeltaTime)
	{
		const double Current = Headset.GetLocation().Z;
		const bool bIsUsable = Current > LeastHeight && Current < GreatestHeight && Headset.GetRotation().GetUpVector().Z > LeastUprightness;
		if (!bIsUsable || FMath::Abs(Current - SteadyHeight) > SteadyRange)
		{
			SteadyHeight = Current;
			SteadyTime = 0;
		}
		if (!bIsUsable)
		{
			return false;
		}
		SteadyTime += DeltaTime;
		const bool bIsSteady = SteadyTime >= SteadySeconds;
		const bool bDiffers = bIsSettled ? Current > Height + LeastRise : FMath::Abs(Current - Height) > SteadyRange;
		const bool bReplaces = Height == 0 || (bIsSteady && bDiffers);
		bIsSettled |= bIsSteady;
		Height = bReplaces ? Current : Height;
		return bReplaces;
	}

	/** In centimetres. */
	float GetHeight() const { return float(Height); }

private:
	/** The least is above a desk that a headset may lie on. */
	static constexpr double LeastHeight = 90, GreatestHeight = 250;
	static constexpr double SteadyRange = 2, SteadySeconds = 1;
	/** More than standing on tiptoe gives. */
	static constexpr double LeastRise = 10;
	/** The cosine of the most tilt, which is 20 degrees. */
	static constexpr double LeastUprightness = 0.94;

	double Height = 0;
	double SteadyHeight = 0;
	double SteadyTime = 0;
	bool bIsSettled = false;
};
