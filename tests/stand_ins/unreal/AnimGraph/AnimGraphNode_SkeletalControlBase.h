#pragma once

#include "BoneControllers/AnimNode_SkeletalControlBase.h"

namespace ENodeTitleType { enum Type { FullTitle }; }

class UAnimGraphNode_SkeletalControlBase : public UObject {
  public:
    virtual FText GetNodeTitle(ENodeTitleType::Type TitleType) const = 0;
    virtual FText GetTooltipText() const = 0;

  protected:
    virtual FText GetControllerDescription() const = 0;
    virtual const FAnimNode_SkeletalControlBase* GetNode() const = 0;
};
