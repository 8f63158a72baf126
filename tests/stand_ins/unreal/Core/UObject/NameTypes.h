#pragma once

#include <set>

#include "Containers/UnrealString.h"

enum EName { NAME_None };

// It compares without regard to case, and a long one stops the engine.
class FName {
  public:
    FName(EName = NAME_None) : FName(u"None") {}
    FName(const TCHAR* InText) : Text(Intern(*InText ? InText : u"None")) {
        std::u16string Lower = Text;
        for (TCHAR& Letter : Lower) Letter = Letter >= u'A' && Letter <= u'Z' ? TCHAR(Letter + 32) : Letter;
        check(Lower.size() < 1024);
        Key = Intern(Lower);
    }
    FString ToString() const { return Text; }
    bool IsNone() const { return *this == FName(); }
    bool operator==(const FName& Other) const { return Key == Other.Key; }
    bool operator!=(const FName& Other) const { return Key != Other.Key; }
    bool operator<(const FName& Other) const { return std::u16string_view(Key) < Other.Key; }

  private:
    static const TCHAR* Intern(const std::u16string& Name) {
        static std::set<std::u16string> Table;
        return Table.insert(Name).first->c_str();
    }

    const TCHAR* Text;
    const TCHAR* Key;
};
