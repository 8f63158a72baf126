// skin.hlsl compiled by FXC and by DXC, and FXC's bytecode run on Direct3D 11 and 12. It takes an avatar, and needs
// Microsoft's d3dcompiler_47.dll and dxcompiler.dll.

#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#include <initguid.h>

#include <d3d11.h>
#include <d3d12.h>
#include <d3dcompiler.h>
#include <wrl/client.h>

#include "driver_check.hpp"

using Microsoft::WRL::ComPtr;
#define CHECK(call) REQUIRE(SUCCEEDED(call))
#define RESULT(pointer) IID_PPV_ARGS((pointer).GetAddressOf())

static void print(ID3DBlob *text) {
    if (text) std::fwrite(text->GetBufferPointer(), 1, text->GetBufferSize(), stderr);
}

static ComPtr<ID3DBlob> compile_with_fxc(const char *source) {
    ComPtr<ID3DBlob> code, messages;
    const HRESULT status = D3DCompile(source, std::strlen(source), "skin.hlsl", nullptr, nullptr, "skin", "cs_5_0", 0, 0,
                                      code.GetAddressOf(), messages.GetAddressOf());
    print(messages.Get());
    CHECK(status);
    return code;
}

// MinGW has no dxcapi.h, so these are the few parts of DXC's interface that are used. Its blobs are ID3DBlobs.
DEFINE_GUID(DXC_COMPILER_CLASS, 0x73e22d93, 0xe6ce, 0x47f3, 0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0);
DEFINE_GUID(DXC_COMPILER_3, 0x228b4687, 0x5a6a, 0x4730, 0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54);
DEFINE_GUID(DXC_OPERATION_RESULT, 0xcedb484a, 0xd4e9, 0x445a, 0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2);
struct DxcBuffer {
    const void *text;
    SIZE_T size;
    UINT encoding;
};
struct DxcOperationResult : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE GetStatus(HRESULT *status) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetResult(ID3DBlob **code) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetErrorBuffer(ID3DBlob **messages) = 0;
};
struct DxcCompiler3 : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE Compile(const DxcBuffer *source, LPCWSTR *arguments, UINT32 count, IUnknown *includes,
                                              REFIID kind, DxcOperationResult **result) = 0;
};

// With its defaults. Wine cannot run what it makes.
static void compile_with_dxc(const char *source) {
    using Create = HRESULT(WINAPI *)(REFCLSID, REFIID, DxcCompiler3 **);
    const FARPROC create = GetProcAddress(LoadLibraryA("dxcompiler.dll"), "DxcCreateInstance");
    REQUIRE(create);
    ComPtr<DxcCompiler3> compiler;
    CHECK(reinterpret_cast<Create>(reinterpret_cast<void *>(create))(DXC_COMPILER_CLASS, DXC_COMPILER_3, compiler.GetAddressOf()));
    const DxcBuffer text{source, std::strlen(source), CP_UTF8};
    LPCWSTR arguments[] = {L"-E", L"skin", L"-T", L"cs_6_0"};
    ComPtr<DxcOperationResult> result;
    CHECK(compiler->Compile(&text, arguments, std::size(arguments), nullptr, DXC_OPERATION_RESULT, result.GetAddressOf()));
    HRESULT status;
    ComPtr<ID3DBlob> code, messages;
    CHECK(result->GetStatus(&status));
    CHECK(result->GetErrorBuffer(messages.GetAddressOf()));
    print(messages.Get());
    CHECK(status);
    CHECK(result->GetResult(code.GetAddressOf()));
    std::printf("DXC: %zu bytes of DXIL\n", size_t(code->GetBufferSize()));
}

class Direct3D11 {
    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;

    ComPtr<ID3D11Buffer> raw_buffer(const Contents &contents, UINT bindings) const {
        const D3D11_BUFFER_DESC wanted{UINT(contents.size()), D3D11_USAGE_DEFAULT, bindings, 0, D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS, 0};
        const D3D11_SUBRESOURCE_DATA initial{contents.data(), 0, 0};
        ComPtr<ID3D11Buffer> buffer;
        CHECK(device->CreateBuffer(&wanted, &initial, buffer.GetAddressOf()));
        return buffer;
    }

    void bind_input(UINT slot, const Contents &contents) const {
        D3D11_SHADER_RESOURCE_VIEW_DESC wanted{DXGI_FORMAT_R32_TYPELESS, D3D11_SRV_DIMENSION_BUFFEREX, {}};
        wanted.BufferEx = {0, UINT(contents.size() / 4), D3D11_BUFFEREX_SRV_FLAG_RAW};
        ComPtr<ID3D11ShaderResourceView> view;
        CHECK(device->CreateShaderResourceView(raw_buffer(contents, D3D11_BIND_SHADER_RESOURCE).Get(), &wanted, view.GetAddressOf()));
        context->CSSetShaderResources(slot, 1, view.GetAddressOf());
        kept.push_back(view);
    }
    // A context does not keep what is bound to it alive.
    mutable std::vector<ComPtr<IUnknown>> kept;

  public:
    explicit Direct3D11(ID3DBlob *code) {
        const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
        CHECK(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, &level, 1, D3D11_SDK_VERSION, device.GetAddressOf(),
                                nullptr, context.GetAddressOf()));
        ComPtr<ID3D11ComputeShader> shader;
        CHECK(device->CreateComputeShader(code->GetBufferPointer(), code->GetBufferSize(), nullptr, shader.GetAddressOf()));
        context->CSSetShader(shader.Get(), nullptr, 0);
        kept.push_back(shader);
    }

    void operator()(const Contents &meshes, const Contents &data, Contents &output, const uint32_t groups[3]) const {
        bind_input(0, meshes);
        bind_input(1, data);
        const ComPtr<ID3D11Buffer> written = raw_buffer(output, D3D11_BIND_UNORDERED_ACCESS);
        D3D11_UNORDERED_ACCESS_VIEW_DESC wanted{DXGI_FORMAT_R32_TYPELESS, D3D11_UAV_DIMENSION_BUFFER, {}};
        wanted.Buffer = {0, UINT(output.size() / 4), D3D11_BUFFER_UAV_FLAG_RAW};
        ComPtr<ID3D11UnorderedAccessView> view;
        CHECK(device->CreateUnorderedAccessView(written.Get(), &wanted, view.GetAddressOf()));
        context->CSSetUnorderedAccessViews(2, 1, view.GetAddressOf(), nullptr);
        context->Dispatch(groups[0], groups[1], groups[2]);

        const D3D11_BUFFER_DESC readable{UINT(output.size()), D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ, 0, 0};
        ComPtr<ID3D11Buffer> copy;
        CHECK(device->CreateBuffer(&readable, nullptr, copy.GetAddressOf()));
        context->CopyResource(copy.Get(), written.Get());
        D3D11_MAPPED_SUBRESOURCE mapped;
        CHECK(context->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &mapped));
        std::memcpy(output.data(), mapped.pData, output.size());
        context->Unmap(copy.Get(), 0);
    }
};

class Direct3D12 {
    ComPtr<ID3D12Device> device;
    ComPtr<ID3D12CommandQueue> queue;
    ComPtr<ID3D12RootSignature> signature;
    ComPtr<ID3D12PipelineState> pipeline;

    ComPtr<ID3D12Resource> buffer(size_t size, D3D12_HEAP_TYPE type, D3D12_RESOURCE_STATES state) const {
        D3D12_HEAP_PROPERTIES heap{};
        heap.Type = type;
        const auto flags = type == D3D12_HEAP_TYPE_DEFAULT ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS : D3D12_RESOURCE_FLAG_NONE;
        const D3D12_RESOURCE_DESC wanted{D3D12_RESOURCE_DIMENSION_BUFFER, 0, size, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0}, D3D12_TEXTURE_LAYOUT_ROW_MAJOR, flags};
        ComPtr<ID3D12Resource> made;
        CHECK(device->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &wanted, state, nullptr, RESULT(made)));
        return made;
    }

    ComPtr<ID3D12Resource> upload(const Contents &contents) const {
        const ComPtr<ID3D12Resource> made = buffer(contents.size(), D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ);
        void *mapped;
        CHECK(made->Map(0, nullptr, &mapped));
        std::memcpy(mapped, contents.data(), contents.size());
        made->Unmap(0, nullptr);
        return made;
    }

    void run_and_wait(ID3D12GraphicsCommandList *commands) const {
        CHECK(commands->Close());
        ID3D12CommandList *lists[] = {commands};
        queue->ExecuteCommandLists(1, lists);
        ComPtr<ID3D12Fence> fence;
        CHECK(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, RESULT(fence)));
        CHECK(queue->Signal(fence.Get(), 1));
        const HANDLE done = CreateEventA(nullptr, FALSE, FALSE, nullptr);
        CHECK(fence->SetEventOnCompletion(1, done));
        REQUIRE(WaitForSingleObject(done, 60000) == WAIT_OBJECT_0 && CloseHandle(done));
    }

  public:
    explicit Direct3D12(ID3DBlob *code) {
        CHECK(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, RESULT(device)));
        const D3D12_COMMAND_QUEUE_DESC direct{};
        CHECK(device->CreateCommandQueue(&direct, RESULT(queue)));
        D3D12_ROOT_PARAMETER parameters[3]{};
        for (UINT binding = 0; binding < 3; binding++) {
            parameters[binding].ParameterType = binding < 2 ? D3D12_ROOT_PARAMETER_TYPE_SRV : D3D12_ROOT_PARAMETER_TYPE_UAV;
            parameters[binding].Descriptor = {binding, 0};
        }
        const D3D12_ROOT_SIGNATURE_DESC root{3, parameters, 0, nullptr, D3D12_ROOT_SIGNATURE_FLAG_NONE};
        ComPtr<ID3DBlob> serialized;
        CHECK(D3D12SerializeRootSignature(&root, D3D_ROOT_SIGNATURE_VERSION_1, serialized.GetAddressOf(), nullptr));
        CHECK(device->CreateRootSignature(0, serialized->GetBufferPointer(), serialized->GetBufferSize(), RESULT(signature)));
        D3D12_COMPUTE_PIPELINE_STATE_DESC wanted{};
        wanted.pRootSignature = signature.Get();
        wanted.CS = {code->GetBufferPointer(), code->GetBufferSize()};
        CHECK(device->CreateComputePipelineState(&wanted, RESULT(pipeline)));
    }

    void operator()(const Contents &meshes, const Contents &data, Contents &output, const uint32_t groups[3]) const {
        const ComPtr<ID3D12Resource> inputs[] = {upload(meshes), upload(data)};
        const auto initial = upload(output);
        const auto written = buffer(output.size(), D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COPY_DEST);
        const auto copy = buffer(output.size(), D3D12_HEAP_TYPE_READBACK, D3D12_RESOURCE_STATE_COPY_DEST);
        ComPtr<ID3D12CommandAllocator> allocator;
        ComPtr<ID3D12GraphicsCommandList> commands;
        CHECK(device->CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT, RESULT(allocator)));
        CHECK(device->CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocator.Get(), pipeline.Get(), RESULT(commands)));
        auto transition = [&](D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after) {
            D3D12_RESOURCE_BARRIER barrier{};
            barrier.Transition = {written.Get(), D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, before, after};
            commands->ResourceBarrier(1, &barrier);
        };

        commands->CopyBufferRegion(written.Get(), 0, initial.Get(), 0, output.size());
        transition(D3D12_RESOURCE_STATE_COPY_DEST, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
        commands->SetComputeRootSignature(signature.Get());
        for (UINT binding = 0; binding < 2; binding++) commands->SetComputeRootShaderResourceView(binding, inputs[binding]->GetGPUVirtualAddress());
        commands->SetComputeRootUnorderedAccessView(2, written->GetGPUVirtualAddress());
        commands->Dispatch(groups[0], groups[1], groups[2]);
        transition(D3D12_RESOURCE_STATE_UNORDERED_ACCESS, D3D12_RESOURCE_STATE_COPY_SOURCE);
        commands->CopyBufferRegion(copy.Get(), 0, written.Get(), 0, output.size());
        run_and_wait(commands.Get());

        void *mapped;
        CHECK(copy->Map(0, nullptr, &mapped));
        std::memcpy(output.data(), mapped, output.size());
        copy->Unmap(0, nullptr);
    }
};

int main(int, char **argv) {
    const Contents text = *aether::Skinner::shader_code(AETHER_SHADER_HLSL);
    const char *source = reinterpret_cast<const char *>(text.data());
    compile_with_dxc(source);
    const ComPtr<ID3DBlob> code = compile_with_fxc(source);
    check_driver("Direct3D 11", Direct3D11(code.Get()), argv[1]);
    check_driver("Direct3D 12", Direct3D12(code.Get()), argv[1]);
}
