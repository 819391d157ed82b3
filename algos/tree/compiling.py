"""How the engine's functions and their arguments reach Numba. Nothing here bears on what a tree is."""

from collections.abc import Callable
from typing import Any

from numba import typeof, types
from numba.core import cgutils
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_getattr_generic,
    models,
    register_jitable,
    register_model,
    typeof_impl,
    unbox,
)

from algos.work import in_place, kernel


def _compiler(*attributes: str) -> type:
    """Numba's usual compiler, but each function gets these LLVM attributes."""

    class Marking(Lower):
        def pre_lower(self) -> None:
            super().pre_lower()
            self.function.attributes.update(attributes)

    @register_pass(mutates_CFG=True, analysis_only=False)
    class MarkingPass(NativeLowering):
        _name = "lowering_as_" + "_".join(attributes)
        lowering_class = Marking

    class MarkingCompiler(Compiler):
        def define_pipelines(self) -> Any:
            [pipeline] = super().define_pipelines()
            pipeline.passes = [(MarkingPass if step is NativeLowering else step, _) for step, _ in pipeline.passes]
            pipeline.finalize()
            return [pipeline]

    return MarkingCompiler


def _helper[Function: Callable[..., Any]](*attributes: str) -> Callable[[Function], Function]:
    """A helper is compiled into the kernels that call it, and is plain Python elsewhere.

    It allocates nothing, so it can do without Numba's reference counts, which cost more than the work on a small node.
    """
    return register_jitable(_nrt=False, error_model="numpy", pipeline_class=_compiler(*attributes))


# "optsize" leaves loops as they are written. Unrolling every short loop over the classes takes long and gains nothing.
inlined = _helper("optsize", "alwaysinline")
called = _helper("optsize", "noinline")
vectorised = _helper("noinline")
large_kernel = in_place(pipeline_class=_compiler("optsize"))
# For a large helper with one caller. It is pasted in before compiling, which saves compiling it twice.
pasted = kernel(inline="always")


def by_reference[Class: type](named_tuple: Class) -> Class:
    """Let compiled code pass this named tuple as one pointer. It can read the fields, but not keep or return it.

    Numba would pass a tuple of a dozen arrays as a hundred numbers, and most of the compiling would go on those.
    """

    @typeof_impl.register(named_tuple)
    def type_of(value: Any, context: Any) -> Reference:
        return Reference(types.NamedTuple([typeof(field) for field in value], named_tuple))

    return named_tuple


class Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target}")


@register_model(Reference)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        super().__init__(manager, reference, manager.lookup(reference.target).get_value_type().as_pointer())


@unbox(Reference)
def _from_python(reference: Reference, value: Any, unboxer: Any) -> NativeValue:
    fields = unboxer.unbox(reference.target, value)
    return NativeValue(cgutils.alloca_once_value(unboxer.builder, fields.value), fields.is_error, fields.cleanup)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:  # type: ignore[override]
        return reference.target[reference.target.fields.index(name)]


@lower_getattr_generic(Reference)
def _read_field(context: Any, builder: Any, reference: Reference, pointer: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, reference.target.fields.index(name)))
