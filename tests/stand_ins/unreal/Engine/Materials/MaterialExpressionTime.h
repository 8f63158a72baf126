#pragma once

#include "Materials/MaterialExpression.h"

class UMaterialExpressionTime : public UMaterialExpression {};
