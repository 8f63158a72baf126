#pragma once

#include "UObject/Object.h"

class FLifetimeProperty {
  public:
    // Copies it from the server's object to a client's, and notifies that of a change.
    void (*Replicate)(const UObject* From, UObject* To);
};

#define DOREPLIFETIME(Class, Property)                                       \
    OutLifetimeProps.Add({[](const UObject* From, UObject* To) {             \
        const auto& Value = static_cast<const Class*>(From)->Property;       \
        if (static_cast<Class*>(To)->Property == Value) return;              \
        static_cast<Class*>(To)->Property = Value;                           \
        static_cast<Class*>(To)->OnRep_##Property();                         \
    }})
