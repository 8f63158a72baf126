#pragma once

struct FApp {
    static bool CanEverRender() { return true; }
};
