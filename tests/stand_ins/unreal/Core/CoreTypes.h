#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

using uint8 = uint8_t;
using uint16 = uint16_t;
using int32 = int32_t;
using uint32 = uint32_t;
using int64 = int64_t;
using uint64 = uint64_t;
using TCHAR = char16_t;
enum { INDEX_NONE = -1 };
enum EForceInit { ForceInit };
constexpr uint16 MAX_uint16 = 0xffff;
template <class Signature> using TFunction = std::function<Signature>;
template <class T> T&& MoveTemp(T& Value) { return std::move(Value); }

#define TEXT(Text) u##Text
#define AETHERAVATAR_API
#define AETHERAVATARGRAPH_API
#define THIRD_PARTY_INCLUDES_START
#define THIRD_PARTY_INCLUDES_END
#define PLATFORM_WINDOWS 1
#define check(Condition) ((Condition) ? void() : (std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #Condition), std::abort()))

struct FMemory {
    static void* Memcpy(void* To, const void* From, size_t Count) { return std::memcpy(To, From, Count); }
    static int32 Memcmp(const void* A, const void* B, size_t Count) { return std::memcmp(A, B, Count); }
};
