#pragma once

#include <string>

#include "CoreTypes.h"

// Each byte is kept as one character, which is enough for text to make the round trip.
#define UTF8_TO_TCHAR(Text) StandIn::Widen(Text).c_str()
#define TCHAR_TO_UTF8(Text) StandIn::Narrow(Text).c_str()
#define NSLOCTEXT(Space, Key, Text) FText()

namespace StandIn {
// A character for each byte, except that U+FFFE and U+FFFF become a question mark, as in the engine.
inline std::u16string Widen(std::string Text) {
    for (const char* Noncharacter : {"\xef\xbf\xbe", "\xef\xbf\xbf"})
        while (Text.find(Noncharacter) != std::string::npos) Text.replace(Text.find(Noncharacter), 3, "?");
    return {Text.begin(), Text.end()};
}
inline std::string Narrow(const std::u16string& Text) { return {Text.begin(), Text.end()}; }
}

class FText {};

class FString {
  public:
    FString(const TCHAR* InText = u"") : Text(InText) {}
    const TCHAR* operator*() const { return Text.c_str(); }
    FString operator+(const FString& Other) const { return (Text + Other.Text).c_str(); }
    FString operator/(const FString& Other) const { return *this + u"/" + Other; }
    FString& operator+=(const FString& Other) { return *this = *this + Other; }
    bool IsEmpty() const { return Text.empty(); }

    template <class... T> static FString Printf(const TCHAR* Format, T... Arguments) {
        FString Result;
        (Result.AppendUpTo(Format, Arguments), ...);
        return Result + Format;
    }

  private:
    void AppendUpTo(const TCHAR*& Format, const TCHAR* Argument, TCHAR Letter = u's') {
        while (*Format != u'%') Text += *Format++;
        check(Format[1] == Letter);
        Format += 2;
        Text += Argument;
    }
    void AppendUpTo(const TCHAR*& Format, int32 Argument) { AppendUpTo(Format, UTF8_TO_TCHAR(std::to_string(Argument)), u'd'); }

    std::u16string Text;
};
