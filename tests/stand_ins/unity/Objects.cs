// Objects, components and transforms. A destroyed object equals null, and touching its transform throws.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;

namespace UnityEngine
{
    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RequireComponent : Attribute
    {
        internal readonly Type[] Types;
        public RequireComponent(params Type[] types) => Types = types;
    }

    public sealed class DefaultExecutionOrder : Attribute
    {
        internal readonly int Order;
        public DefaultExecutionOrder(int order) => Order = order;
    }

    public sealed class BeforeRenderOrderAttribute : Attribute
    {
        internal readonly int Order;
        public BeforeRenderOrderAttribute(int order) => Order = order;
    }

    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class SerializeField : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class PreferBinarySerialization : Attribute { }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public enum HideFlags { HideAndDontSave = 61 }
    public enum PrimitiveType { Plane = 4, Quad }

    public class Object
    {
        internal static readonly List<Object> Live = new List<Object>(), Doomed = new List<Object>();
        internal bool IsDestroyed, OutlastsScene;

        public virtual string name { get; set; } = "";
        public HideFlags hideFlags { get; set; }

        public Object() => Live.Add(this);

        private static object OrNull(Object own) => own is null || own.IsDestroyed ? null : own;
        public static bool operator ==(Object a, Object b) => OrNull(a) == OrNull(b);
        public static bool operator !=(Object a, Object b) => !(a == b);

        /// <summary>At the end of the frame.</summary>
        public static void Destroy(Object obj) => Doomed.Add(obj);

        public static void DestroyImmediate(Object obj)
        {
            if (obj == null) return;
            obj.OnDestroying();
            obj.IsDestroyed = true;
            Live.RemoveAt(Live.FindLastIndex(other => ReferenceEquals(other, obj)));
        }

        public static void DontDestroyOnLoad(Object target) => target.OutlastsScene = true;

        public static T Instantiate<T>(T original) where T : Object => (T)(Object)((Mesh)(Object)original).Copy();

        public static T FindAnyObjectByType<T>() where T : Object
        {
            foreach (Object own in Live)
                if (own is T found && ((Component)own).gameObject.activeInHierarchy) return found;
            return null;
        }

        internal virtual void OnDestroying() { }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public class TextAsset : Object { public byte[] bytes { get; set; } }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        private bool activeSelf = true;

        public int layer { get; set; }
        public string tag { get; set; }
        public Transform transform { get; }
        public bool activeInHierarchy => activeSelf && (transform.parent == null || transform.parent.gameObject.activeInHierarchy);

        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
        }

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            GameObject made = new GameObject(type.ToString()).AddComponent<MeshRenderer>().gameObject;
            if (type == PrimitiveType.Plane) made.AddComponent<MeshCollider>();
            return made;
        }

        public T GetComponent<T>() where T : class => transform.GetComponent<T>();
        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        public void SetActive(bool value)
        {
            activeSelf = value;
            foreach (MonoBehaviour behaviour in transform.GetComponentsInChildren<MonoBehaviour>(true)) behaviour.Refresh();
        }

        internal override void OnDestroying()
        {
            SetActive(false);
            foreach (Transform child in transform.Children.ToArray()) DestroyImmediate(child.gameObject);
            transform.SetParent(null, false);
            foreach (Component component in Components.Skip(1).ToArray()) DestroyImmediate(component);
            DestroyImmediate(transform);
        }

        private Component AddComponent(Type type)
        {
            foreach (Type required in type.GetCustomAttributes<RequireComponent>(true).SelectMany(attribute => attribute.Types))
                if (!Components.Any(required.IsInstanceOfType)) AddComponent(required);
            var component = (Component)Activator.CreateInstance(type, nonPublic: true);
            component.gameObject = this;
            Components.Add(component);
            (component as MonoBehaviour)?.Refresh();
            return component;
        }
    }

    public class Component : Object
    {
        private GameObject owner;

        public GameObject gameObject
        {
            get => IsDestroyed ? throw new InvalidOperationException($"The {GetType().Name} has been destroyed.") : owner;
            internal set => owner = value;
        }

        public override string name { get => gameObject.name; set => gameObject.name = value; }
        public Transform transform => gameObject.transform;

        public bool TryGetComponent<T>(out T component) where T : class
        {
            foreach (Component own in gameObject.Components)
                if ((component = own as T) != null) return true;
            component = null;
            return false;
        }

        public T GetComponent<T>() where T : class => TryGetComponent(out T found) ? found : null;
        public T GetComponentInChildren<T>() where T : class => GetComponentsInChildren<T>().FirstOrDefault();
        public T GetComponentInParent<T>() where T : class => GetComponent<T>() ?? transform.parent?.GetComponentInParent<T>();

        public T[] GetComponentsInChildren<T>(bool includeInactive = false) => !includeInactive && !gameObject.activeInHierarchy
            ? Array.Empty<T>()
            : gameObject.Components.OfType<T>().Concat(transform.Children.SelectMany(child => child.GetComponentsInChildren<T>(includeInactive))).ToArray();

        internal override void OnDestroying() => gameObject.Components.RemoveAll(own => ReferenceEquals(own, this));
    }

    public class Behaviour : Component
    {
        private bool isEnabled = true;

        public bool enabled
        {
            get => isEnabled;
            set
            {
                isEnabled = value;
                (this as MonoBehaviour)?.Refresh();
            }
        }

        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    /// <summary>Its messages are found by name, as Unity finds them, and an exception in one is logged.</summary>
    public class MonoBehaviour : Behaviour
    {
        private readonly Dictionary<string, Action> messages = new Dictionary<string, Action>();
        private readonly CancellationTokenSource destruction = new CancellationTokenSource();
        private bool isAwake;

        internal bool IsEnabledInScene { get; private set; }
        internal bool HasStarted { get; set; }
        public CancellationToken destroyCancellationToken => destruction.Token;

        internal MethodInfo FindMessage(string message)
        {
            const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
            for (Type type = GetType(); type != null; type = type.BaseType)
                if (type.GetMethod(message, Any) is MethodInfo found) return found;
            return null;
        }

        internal void Send(string message)
        {
            if (!messages.TryGetValue(message, out Action method)) messages[message] = method = (Action)FindMessage(message)?.CreateDelegate(typeof(Action), this);
            try
            {
                method?.Invoke();
            }
            catch (Exception cause)
            {
                Debug.LogException(cause, this);
            }
        }

        internal void Refresh()
        {
            if (!isAwake && gameObject.activeInHierarchy)
            {
                isAwake = true;
                Engine.Register(this);
                Send("Awake");
            }
            if (IsEnabledInScene == isActiveAndEnabled) return;
            IsEnabledInScene = !IsEnabledInScene;
            Send(IsEnabledInScene ? "OnEnable" : "OnDisable");
        }

        internal override void OnDestroying()
        {
            enabled = false;
            destruction.Cancel();
            if (isAwake) Send("OnDestroy");
            base.OnDestroying();
        }
    }

    public class Transform : Component
    {
        /// <summary>Those that no job has made.</summary>
        internal static int MainThreadWrites;
        internal readonly List<Transform> Children = new List<Transform>();
        internal Vector3 Position, Scale = Vector3.one;
        internal Quaternion Rotation = Quaternion.identity;

        public Transform parent { get; private set; }
        public Vector3 localPosition { get => Checked().Position; set => Written().Position = value; }
        public Quaternion localRotation { get => Checked().Rotation; set => Written().Rotation = value.normalized; }
        public Vector3 localScale { get => Checked().Scale; set => Written().Scale = value; }
        public Vector3 position { get => localToWorldMatrix.MultiplyPoint3x4(default); set => localPosition = parent?.InverseTransformPoint(value) ?? value; }
        public Quaternion rotation { get => ParentRotation * localRotation; set => localRotation = Quaternion.Inverse(ParentRotation) * value; }
        public Vector3 right => rotation * Vector3.right;
        public Vector3 up => rotation * Vector3.up;
        public Matrix4x4 localToWorldMatrix => (parent?.localToWorldMatrix ?? Matrix4x4.identity) * Matrix4x4.TRS(localPosition, localRotation, localScale);
        private Quaternion ParentRotation => parent?.rotation ?? Quaternion.identity;

        public bool IsChildOf(Transform other) => this == other || (parent != null && parent.IsChildOf(other));
        public Vector3 TransformPoint(Vector3 point) => localToWorldMatrix.MultiplyPoint3x4(point);
        public Vector3 InverseTransformPoint(Vector3 point) => localToWorldMatrix.inverse.MultiplyPoint3x4(point);
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
        public void SetLocalPositionAndRotation(Vector3 position, Quaternion rotation) => (localPosition, localRotation) = (position, rotation);

        public void SetParent(Transform next, bool worldPositionStays)
        {
            if (worldPositionStays) throw new NotSupportedException();
            parent?.Children.RemoveAll(child => ReferenceEquals(child, this));
            parent = next;
            parent?.Children.Add(this);
        }

        private Transform Checked() => gameObject.transform;

        private Transform Written()
        {
            MainThreadWrites++;
            return Checked();
        }
    }
}
