// In place of the header tool, each base class names itself `Super`.
#pragma once

#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define GENERATED_BODY()

enum EObjectFlags { RF_NoFlags = 0, RF_Public = 1, RF_Standalone = 2, RF_Transient = 64 };
inline EObjectFlags operator|(EObjectFlags A, EObjectFlags B) { return EObjectFlags(int(A) | int(B)); }
enum ELoadFlags { LOAD_NoWarn = 2, LOAD_Quiet = 0x2000 };
enum ESaveFlags { SAVE_NoError = 1 };
